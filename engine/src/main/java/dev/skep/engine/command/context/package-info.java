/** What a command is, and all that it may use: the session, the settings, and the tables that its names stand for. */
package dev.skep.engine.command.context;
