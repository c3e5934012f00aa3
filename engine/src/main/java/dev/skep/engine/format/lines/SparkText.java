package dev.skep.engine.format.lines;

import java.util.Map;
import java.util.Optional;

/** Where Spark's writers of text differ from Skep's, in ways that several formats share. */
public final class SparkText {
    private SparkText() {}

    /** The obstacle of a table whose strings Spark would write with nothing to escape them. */
    public static Optional<String> unescapedStrings(String table, boolean applies) {
        return applies
                ? Optional.of("Spark would let a line break or a delimiter in a string spoil the rows of " + table)
                : Optional.empty();
    }

    /** By default, Spark cuts times to milliseconds. */
    public static void keepMicroseconds(Map<String, String> options) {
        options.putIfAbsent("timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXXXX");
        options.putIfAbsent("timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS");
    }
}
