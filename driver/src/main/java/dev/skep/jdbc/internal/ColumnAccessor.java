package dev.skep.jdbc.internal;

import static java.util.Objects.requireNonNull;

import dev.skep.connector.DataType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.function.CastMode;
import dev.skep.engine.function.Casts;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.function.Kernel;
import dev.skep.engine.vector.Vector;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.util.Cursor;
import org.jspecify.annotations.Nullable;

/** Reads one column of a cursor's current row. Getters convert as CAST does, so a value that does not fit is an error. */
final class ColumnAccessor implements Cursor.Accessor {
    private static final Map<Class<?>, DataType> CASTS = Map.of(
            Boolean.class, DataType.BOOLEAN,
            Byte.class, DataType.TINYINT,
            Short.class, DataType.SMALLINT,
            Integer.class, DataType.INT,
            Long.class, DataType.BIGINT,
            Float.class, DataType.FLOAT,
            Double.class, DataType.DOUBLE,
            LocalDate.class, DataType.DATE,
            LocalDateTime.class, DataType.TIMESTAMP_NTZ,
            Instant.class, DataType.TIMESTAMP);

    private final BatchCursor cursor;
    private final int column;
    private final DataType type;
    private final ZoneId zone;
    private final Map<DataType, Kernel> casts = new HashMap<>();

    ColumnAccessor(BatchCursor cursor, int column, DataType type, ZoneId zone) {
        this.cursor = cursor;
        this.column = column;
        this.type = type;
        this.zone = zone;
    }

    @Override
    public boolean wasNull() {
        return cursor.wasNull();
    }

    @Override
    public @Nullable String getString() throws SQLException {
        return (String) as(DataType.STRING);
    }

    @Override
    public boolean getBoolean() throws SQLException {
        return integer(DataType.BOOLEAN) != 0;
    }

    @Override
    public byte getByte() throws SQLException {
        return (byte) integer(DataType.TINYINT);
    }

    @Override
    public short getShort() throws SQLException {
        return (short) integer(DataType.SMALLINT);
    }

    @Override
    public int getInt() throws SQLException {
        return (int) integer(DataType.INT);
    }

    @Override
    public long getLong() throws SQLException {
        return integer(DataType.BIGINT);
    }

    @Override
    public float getFloat() throws SQLException {
        return (float) getDouble();
    }

    @Override
    public double getDouble() throws SQLException {
        Vector vector = cursor.read(column);
        if (vector == null) {
            return 0;
        }
        return type.kind().isFloating()
                ? vector.getDouble(cursor.row())
                : cast(vector, DataType.DOUBLE).getDouble(0);
    }

    @Override
    public @Nullable BigDecimal getBigDecimal() throws SQLException {
        Object value = as(type);
        return value == null ? null : SqlErrors.translating(() -> JdbcValues.toDecimal(value));
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(int scale) throws SQLException {
        BigDecimal value = getBigDecimal();
        return value == null ? null : value.setScale(scale, RoundingMode.HALF_UP);
    }

    @Override
    public byte @Nullable [] getBytes() throws SQLException {
        return (byte[]) as(DataType.BINARY);
    }

    @Override
    public java.sql.@Nullable Date getDate(@Nullable Calendar calendar) throws SQLException {
        return as(DataType.DATE) instanceof LocalDate day
                ? new java.sql.Date(
                        JdbcValues.atWallClock(day.atStartOfDay(), calendar).getTime())
                : null;
    }

    @Override
    public java.sql.@Nullable Time getTime(@Nullable Calendar calendar) throws SQLException {
        return as(DataType.TIMESTAMP_NTZ) instanceof LocalDateTime time
                ? new java.sql.Time(JdbcValues.atWallClock(time.with(LocalDate.EPOCH), calendar)
                        .getTime())
                : null;
    }

    /** A TIMESTAMP is a moment, which no calendar changes. */
    @Override
    public @Nullable Timestamp getTimestamp(@Nullable Calendar calendar) throws SQLException {
        if (type.kind() == DataType.Kind.TIMESTAMP) {
            return (Timestamp) getObject();
        }
        return as(DataType.TIMESTAMP_NTZ) instanceof LocalDateTime time ? JdbcValues.atWallClock(time, calendar) : null;
    }

    @Override
    public @Nullable Object getObject() throws SQLException {
        return JdbcValues.toJdbc(type, as(type), zone);
    }

    @Override
    public @Nullable Object getObject(Map<String, Class<?>> typeMap) throws SQLException {
        return getObject();
    }

    @Override
    public <T> @Nullable T getObject(Class<T> wanted) throws SQLException {
        Object value = cursor.read(column) == null ? null : convertTo(wanted);
        if (value != null && !wanted.isInstance(value)) {
            throw notConvertible(wanted.getName());
        }
        return wanted.cast(value);
    }

    @Override
    public java.sql.@Nullable Array getArray() throws SQLException {
        return getObject(java.sql.Array.class);
    }

    @Override
    public java.sql.@Nullable Struct getStruct() throws SQLException {
        return getObject(java.sql.Struct.class);
    }

    @Override
    public @Nullable InputStream getBinaryStream() throws SQLException {
        byte[] bytes = getBytes();
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    @Override
    public @Nullable InputStream getAsciiStream() throws SQLException {
        String text = getString();
        return text == null ? null : new ByteArrayInputStream(text.getBytes(StandardCharsets.US_ASCII));
    }

    @Override
    public @Nullable Reader getCharacterStream() throws SQLException {
        String text = getString();
        return text == null ? null : new StringReader(text);
    }

    @Override
    public @Nullable String getNString() throws SQLException {
        return getString();
    }

    @Override
    public @Nullable Reader getNCharacterStream() throws SQLException {
        return getCharacterStream();
    }

    @Override
    public org.joou.UByte getUByte() throws SQLException {
        throw SqlErrors.unsupported("getUByte");
    }

    @Override
    public org.joou.UShort getUShort() throws SQLException {
        throw SqlErrors.unsupported("getUShort");
    }

    @Override
    public org.joou.UInteger getUInt() throws SQLException {
        throw SqlErrors.unsupported("getUInt");
    }

    @Override
    public org.joou.ULong getULong() throws SQLException {
        throw SqlErrors.unsupported("getULong");
    }

    @Override
    public InputStream getUnicodeStream() throws SQLException {
        throw SqlErrors.unsupported("getUnicodeStream");
    }

    @Override
    public java.sql.Ref getRef() throws SQLException {
        throw SqlErrors.unsupported("getRef");
    }

    @Override
    public java.sql.Blob getBlob() throws SQLException {
        throw SqlErrors.unsupported("getBlob");
    }

    @Override
    public java.sql.Clob getClob() throws SQLException {
        throw SqlErrors.unsupported("getClob");
    }

    @Override
    public java.sql.NClob getNClob() throws SQLException {
        throw SqlErrors.unsupported("getNClob");
    }

    @Override
    public java.sql.SQLXML getSQLXML() throws SQLException {
        throw SqlErrors.unsupported("getSQLXML");
    }

    @Override
    public java.net.URL getURL() throws SQLException {
        throw SqlErrors.unsupported("getURL");
    }

    private @Nullable Object convertTo(Class<?> wanted) throws SQLException {
        DataType target = CASTS.get(wanted);
        if (target != null) {
            return as(target);
        } else if (wanted == String.class) {
            return getString();
        } else if (wanted == BigDecimal.class) {
            return getBigDecimal();
        } else if (wanted == byte[].class) {
            return getBytes();
        } else if (wanted == java.sql.Date.class) {
            return getDate(null);
        } else if (wanted == Timestamp.class) {
            return getTimestamp(null);
        } else if (wanted == ZonedDateTime.class || wanted == OffsetDateTime.class) {
            ZonedDateTime time = ((Instant) requireNonNull(as(DataType.TIMESTAMP))).atZone(zone);
            return wanted == ZonedDateTime.class ? time : time.toOffsetDateTime();
        }
        return getObject();
    }

    private long integer(DataType target) throws SQLException {
        Vector vector = cursor.read(column);
        if (vector == null) {
            return 0;
        }
        boolean fits = type.equals(target) || (type.kind().isIntegral() && target.kind() == DataType.Kind.BIGINT);
        return fits ? vector.getLong(cursor.row()) : cast(vector, target).getLong(0);
    }

    private @Nullable Object as(DataType target) throws SQLException {
        Vector vector = cursor.read(column);
        if (vector == null) {
            return null;
        }
        return type.equals(target)
                ? vector.getObject(cursor.row())
                : cast(vector, target).getObject(0);
    }

    /** Casts the current row alone, since another row's value may not fit. */
    private Vector cast(Vector vector, DataType target) throws SQLException {
        if (!casts.containsKey(target) && !Coercion.canCast(type, target, CastMode.ANSI)) {
            throw notConvertible(target.toString());
        }
        Kernel kernel = casts.computeIfAbsent(target, to -> Casts.kernel(type, to, CastMode.ANSI, zone, null));
        return SqlErrors.translating(() ->
                kernel.apply(List.of(vector.take(new int[] {cursor.row()}, 1).flatten()), 1));
    }

    private SQLException notConvertible(String target) {
        return SqlErrors.of(
                Condition.CAST_INVALID_INPUT,
                "Column " + (column + 1) + ", of the type " + type + ", cannot be read as " + target + ".");
    }
}
