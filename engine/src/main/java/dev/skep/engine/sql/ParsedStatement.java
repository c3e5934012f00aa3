package dev.skep.engine.sql;

/** A statement, and how many {@code ?} markers it has. */
public record ParsedStatement(Statement statement, int parameterCount) {}
