/** SHOW, DESCRIBE and ANALYZE. */
package dev.skep.engine.command.inspect;
