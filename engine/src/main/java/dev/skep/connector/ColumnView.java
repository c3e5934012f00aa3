package dev.skep.connector;

import org.jspecify.annotations.Nullable;

/** One column of a {@link RowBatch}. */
public interface ColumnView {
    DataType type();

    boolean isNull(int row);

    /**
     * A value that is not NULL, without boxing: an integer, 0 or 1 for a boolean, days since 1970 for a date,
     * microseconds since 1970 for a timestamp, or the unscaled value of a decimal of up to 18 digits.
     */
    long getLong(int row);

    /** A FLOAT or DOUBLE that is not NULL, without boxing. */
    double getDouble(int row);

    /** The value as the Java class that its {@link DataType.Kind} names. */
    @Nullable
    Object getObject(int row);
}
