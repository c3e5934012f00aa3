package dev.skep.engine.format;

import dev.skep.engine.storage.InputFile;
import java.util.Map;

/** How many rows files hold, and the least and greatest values of those columns that are stored as longs. */
public record FileStatistics(long rows, Map<String, Range> ranges) {
    /** For a format that keeps no count. */
    private static final int GUESSED_ROW_BYTES = 100;

    public record Range(long min, long max) {
        public Range span(Range other) {
            return new Range(Math.min(min, other.min), Math.max(max, other.max));
        }
    }

    static FileStatistics guess(InputFile file) {
        return new FileStatistics(1 + file.length() / GUESSED_ROW_BYTES, Map.of());
    }
}
