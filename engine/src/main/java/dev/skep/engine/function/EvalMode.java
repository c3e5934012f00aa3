package dev.skep.engine.function;

/**
 * The SQL mode: what a cast or a function does with a value that it cannot use. It is given when an expression is
 * bound, and chooses the expression's types and its kernel.
 */
public enum EvalMode {
    /** Fails the statement. */
    ANSI,
    /** Gives NULL, as {@code try_cast} and the {@code try_} functions do. Types are chosen as in {@link #ANSI}. */
    TRY,
    /** As Hive, and Spark's LEGACY store assignment: integers wrap around and bad text gives NULL. */
    LEGACY
}
