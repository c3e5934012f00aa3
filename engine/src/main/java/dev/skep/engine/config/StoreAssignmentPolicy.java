package dev.skep.engine.config;

/** Which types an INSERT may convert to a column's type, as {@code spark.sql.storeAssignmentPolicy} says. */
public enum StoreAssignmentPolicy {
    ANSI,
    LEGACY,
    STRICT
}
