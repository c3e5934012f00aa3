package dev.skep.engine.function.value;

import dev.skep.connector.DataType;

/** A value of the Java class that its type's kind names. */
public record TypedValue(DataType type, Object value) {}
