package dev.skep.engine.exec;

import dev.skep.engine.expression.Expression.ColumnRef;

/** The values that a column must lie between, both included, as the Java class that its type's kind names. */
public record KeyRange(ColumnRef column, Object least, Object greatest) {}
