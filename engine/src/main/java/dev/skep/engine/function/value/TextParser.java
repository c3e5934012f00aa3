package dev.skep.engine.function.value;

import dev.skep.connector.DataType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.vector.BytesBuilder;
import dev.skep.engine.vector.VectorBuilder;
import java.time.ZoneId;

/** Reads UTF-8 text as Spark's cast from STRING does, with no object per value in the usual forms. For one thread. */
public interface TextParser {
    /** Appends the value to a builder of the parser's type; or, if the text is not such a value, returns false. */
    boolean append(byte[] data, int start, int length, VectorBuilder out);

    /** For any type that is not nested. */
    static TextParser of(DataType type, ZoneId zone) {
        return switch (type.kind()) {
            case STRING, BINARY ->
                (data, start, length, out) -> {
                    ((BytesBuilder) out).appendBytes(data, start, length);
                    return true;
                };
            case BOOLEAN -> new BooleanParser();
            case TINYINT, SMALLINT, INT, BIGINT -> new IntegerParser(type, false);
            case FLOAT, DOUBLE, DECIMAL -> new FractionParser(type);
            case DATE, TIMESTAMP, TIMESTAMP_NTZ -> new DateTimeParser(type, zone);
            case YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL, CALENDAR_INTERVAL -> new IntervalParser(type);
            default -> throw Condition.UNSUPPORTED_FEATURE.error("Text cannot be read as " + type + ".");
        };
    }

    /**
     * As {@link #of}, for a field of a file. A cast would take a spreadsheet's serial such as 45322 for that year, and a
     * time of day for one of today.
     */
    static TextParser ofField(DataType type, ZoneId zone) {
        return Dates.isDateTime(type.kind()) ? new DateTimeParser(type, zone, true) : of(type, zone);
    }

    /** As {@link #of}, but an integer may have a fraction, which is cut off. */
    static TextParser legacy(DataType type, ZoneId zone) {
        return type.kind().isIntegral() ? new IntegerParser(type, true) : of(type, zone);
    }
}
