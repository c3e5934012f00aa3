/** What each statement does. A command is planned without any effect, and then run exactly once. */
package dev.skep.engine.command;
