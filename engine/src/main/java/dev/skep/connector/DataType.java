package dev.skep.connector;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A Spark SQL type. {@code toString} gives Spark's spelling, as {@code typeof} prints it. */
public sealed interface DataType {
    DataType VOID = new Simple(Kind.VOID);
    DataType BOOLEAN = new Simple(Kind.BOOLEAN);
    DataType TINYINT = new Simple(Kind.TINYINT);
    DataType SMALLINT = new Simple(Kind.SMALLINT);
    DataType INT = new Simple(Kind.INT);
    DataType BIGINT = new Simple(Kind.BIGINT);
    DataType FLOAT = new Simple(Kind.FLOAT);
    DataType DOUBLE = new Simple(Kind.DOUBLE);
    DataType STRING = new Simple(Kind.STRING);
    DataType BINARY = new Simple(Kind.BINARY);
    DataType DATE = new Simple(Kind.DATE);
    DataType TIMESTAMP = new Simple(Kind.TIMESTAMP);
    DataType TIMESTAMP_NTZ = new Simple(Kind.TIMESTAMP_NTZ);
    DataType CALENDAR_INTERVAL = new Simple(Kind.CALENDAR_INTERVAL);

    Kind kind();

    /** A type without its parameters. Each constant's comment names the Java class of its values. */
    enum Kind {
        /** Always null. */
        VOID,
        /** {@code Boolean}. */
        BOOLEAN,
        /** {@code Byte}. */
        TINYINT,
        /** {@code Short}. */
        SMALLINT,
        /** {@code Integer}. */
        INT,
        /** {@code Long}. */
        BIGINT,
        /** {@code Float}. */
        FLOAT,
        /** {@code Double}. */
        DOUBLE,
        /** {@code BigDecimal}, at the type's scale. */
        DECIMAL,
        /** {@code String}. CHAR and VARCHAR are of this kind too. */
        STRING,
        /** {@code byte[]}. */
        BINARY,
        /** {@code LocalDate}. */
        DATE,
        /** {@code Instant}, to the microsecond. */
        TIMESTAMP,
        /** {@code LocalDateTime}, to the microsecond. */
        TIMESTAMP_NTZ,
        /** {@code Period} of years and months. */
        YEAR_MONTH_INTERVAL,
        /** {@code Duration}, to the microsecond. */
        DAY_TIME_INTERVAL,
        /** A {@code List} of months ({@code Integer}), days ({@code Integer}) and microseconds ({@code Long}). */
        CALENDAR_INTERVAL,
        /** {@code List}. */
        ARRAY,
        /** {@code Map}, in the order of its entries. */
        MAP,
        /** A {@code List} of the fields' values. */
        STRUCT;

        public boolean isIntegral() {
            return this == TINYINT || this == SMALLINT || this == INT || this == BIGINT;
        }

        public boolean isFloating() {
            return this == FLOAT || this == DOUBLE;
        }

        public boolean isNumeric() {
            return isIntegral() || isFloating() || this == DECIMAL;
        }

        public boolean isNested() {
            return this == ARRAY || this == MAP || this == STRUCT;
        }
    }

    /** A type with no parameters; use the constants of {@link DataType}. */
    record Simple(Kind kind) implements DataType {
        @Override
        public String toString() {
            return kind == Kind.CALENDAR_INTERVAL ? "interval" : kind.name().toLowerCase(Locale.ROOT);
        }
    }

    record DecimalType(int precision, int scale) implements DataType {
        public static final int MAX_PRECISION = 38;

        /** Up to this precision an unscaled value fits a {@code long}. */
        public static final int MAX_LONG_PRECISION = 18;

        public boolean fitsLong() {
            return precision <= MAX_LONG_PRECISION;
        }

        @Override
        public Kind kind() {
            return Kind.DECIMAL;
        }

        @Override
        public String toString() {
            return "decimal(" + precision + "," + scale + ")";
        }
    }

    /** A table column's CHAR ({@code padded}) or VARCHAR. Queries see it as STRING. */
    record BoundedString(int length, boolean padded) implements DataType {
        @Override
        public Kind kind() {
            return Kind.STRING;
        }

        @Override
        public String toString() {
            return (padded ? "char(" : "varchar(") + length + ")";
        }
    }

    enum IntervalUnit {
        YEAR,
        MONTH,
        DAY,
        HOUR,
        MINUTE,
        SECOND
    }

    record IntervalType(IntervalUnit start, IntervalUnit end) implements DataType {
        @Override
        public Kind kind() {
            return end.compareTo(IntervalUnit.MONTH) <= 0 ? Kind.YEAR_MONTH_INTERVAL : Kind.DAY_TIME_INTERVAL;
        }

        @Override
        public String toString() {
            return ("interval " + start + (start == end ? "" : " to " + end)).toLowerCase(Locale.ROOT);
        }
    }

    record ArrayType(DataType element) implements DataType {
        @Override
        public Kind kind() {
            return Kind.ARRAY;
        }

        @Override
        public String toString() {
            return "array<" + element + ">";
        }
    }

    record MapType(DataType key, DataType value) implements DataType {
        @Override
        public Kind kind() {
            return Kind.MAP;
        }

        @Override
        public String toString() {
            return "map<" + key + "," + value + ">";
        }
    }

    record StructType(List<Field> fields) implements DataType {
        public StructType {
            fields = List.copyOf(fields);
        }

        @Override
        public Kind kind() {
            return Kind.STRUCT;
        }

        @Override
        public String toString() {
            return fields.stream()
                    .map(field -> field.name() + ":" + field.type())
                    .collect(Collectors.joining(",", "struct<", ">"));
        }
    }
}
