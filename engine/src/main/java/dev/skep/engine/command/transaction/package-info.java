/** A session's uncommitted work, and each statement's part in it: buffered appends, savepoints and write ids. */
package dev.skep.engine.command.transaction;
