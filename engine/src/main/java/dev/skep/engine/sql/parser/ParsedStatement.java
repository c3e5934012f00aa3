package dev.skep.engine.sql.parser;

import dev.skep.engine.sql.Statement;

/** A statement, and how many {@code ?} markers it has. */
public record ParsedStatement(Statement statement, int parameterCount) {}
