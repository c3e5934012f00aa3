/**
 * Takes a statement from planning to its commit. A command is planned without any effect, and then run exactly once. The
 * commands themselves are in the packages below.
 */
package dev.skep.engine.command;
