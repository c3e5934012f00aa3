package dev.skep.engine.function;

import dev.skep.connector.DataType;
import dev.skep.engine.vector.FlatVector;
import org.jspecify.annotations.Nullable;

/**
 * What is known of an argument before any row is read.
 *
 * @param constant its value, as a vector of one row, if that is the same for all rows
 * @param literal whether it is written as a literal, which alone Spark narrows beside a decimal
 * @param name the column's name or the alias, if it has one
 */
public record Argument(
        DataType type,
        @Nullable FlatVector constant,
        boolean literal,
        @Nullable String name) {}
