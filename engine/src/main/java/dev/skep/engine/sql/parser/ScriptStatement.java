package dev.skep.engine.sql.parser;

/** One statement of a script, without its semicolon, and the line on which it starts. */
public record ScriptStatement(String sql, int line) {}
