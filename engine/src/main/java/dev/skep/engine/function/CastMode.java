package dev.skep.engine.function;

/** What a cast does with a value that its target cannot hold. */
public enum CastMode {
    /** Fails the statement. */
    ANSI,
    /** Gives NULL. */
    TRY,
    /** As Hive, and Spark's LEGACY store assignment: integers wrap around and bad text gives NULL. */
    LEGACY
}
