/** The statements that change rows. All their rows reach a table through {@code TableWrite}. */
package dev.skep.engine.command.write;
