package dev.skep.connector.capability;

import java.util.Map;

/** An estimate of a table's rows, with the bounds of its integers, dates, timestamps and unscaled short decimals. */
public record Statistics(long rows, Map<String, Range> ranges) {
    public record Range(long min, long max) {
        public Range span(Range other) {
            return new Range(Math.min(min, other.min), Math.max(max, other.max));
        }
    }
}
