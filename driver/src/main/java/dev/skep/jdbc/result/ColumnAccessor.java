package dev.skep.jdbc.result;

import dev.skep.connector.DataType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.function.Casts;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.function.EvalMode;
import dev.skep.engine.function.Kernel;
import dev.skep.engine.vector.Vector;
import dev.skep.jdbc.error.SqlErrors;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.util.Cursor;
import org.jspecify.annotations.Nullable;

/** Reads one column of a cursor's current row. Getters convert as CAST does, so a value that does not fit is an error. */
final class ColumnAccessor implements Cursor.Accessor {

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
        SqlErrors.require(scale >= 0 && scale <= DataType.DecimalType.MAX_PRECISION, "scale", scale);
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
        LocalTime time = getObject(LocalTime.class);
        return time == null
                ? null
                : new java.sql.Time(JdbcValues.atWallClock(time.atDate(LocalDate.EPOCH), calendar)
                        .getTime());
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
        try {
            return JdbcValues.toJdbc(type, as(type), zone);
        } catch (RuntimeException e) {
            throw SqlErrors.translate(e);
        }
    }

    @Override
    public @Nullable Object getObject(Map<String, Class<?>> typeMap) throws SQLException {
        return getObject();
    }

    @Override
    public <T> @Nullable T getObject(Class<T> wanted) throws SQLException {
        Class<T> boxed = ClassConversions.boxed(wanted);
        Object value;
        try {
            value = cursor.read(column) == null ? null : ClassConversions.convert(this, boxed, zone);
        } catch (RuntimeException e) {
            throw SqlErrors.translate(e);
        }
        if (value != null && !boxed.isInstance(value)) {
            throw notConvertible(wanted.getName());
        }
        return boxed.cast(value);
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
    public java.sql.@Nullable Blob getBlob() throws SQLException {
        byte[] bytes = getBytes();
        return bytes == null ? null : new SkepBlob(bytes);
    }

    @Override
    public java.sql.@Nullable Clob getClob() throws SQLException {
        return getNClob();
    }

    @Override
    public java.sql.@Nullable NClob getNClob() throws SQLException {
        String text = getString();
        return text == null ? null : new SkepClob(text);
    }

    @Override
    public java.sql.SQLXML getSQLXML() throws SQLException {
        throw SqlErrors.unsupported("getSQLXML");
    }

    @Override
    public java.net.URL getURL() throws SQLException {
        throw SqlErrors.unsupported("getURL");
    }

    private long integer(DataType target) throws SQLException {
        Vector vector = cursor.read(column);
        if (vector == null) {
            return 0;
        }
        boolean fits = type.equals(target) || (type.kind().isIntegral() && target.kind() == DataType.Kind.BIGINT);
        return fits ? vector.getLong(cursor.row()) : cast(vector, target).getLong(0);
    }

    @Nullable
    Object as(DataType target) throws SQLException {
        Vector vector = cursor.read(column);
        if (vector == null) {
            return null;
        }
        return type.equals(target)
                ? cursor.cut(vector.getObject(cursor.row()))
                : cast(vector, target).getObject(0);
    }

    /** Casts the current row alone, since another row's value may not fit. */
    private Vector cast(Vector vector, DataType target) throws SQLException {
        if (!casts.containsKey(target) && !Coercion.canCast(type, target, EvalMode.ANSI)) {
            throw notConvertible(target.toString());
        }
        Kernel kernel = casts.computeIfAbsent(target, to -> Casts.kernel(type, to, EvalMode.ANSI, zone, null));
        return SqlErrors.translating(() ->
                kernel.apply(List.of(vector.take(new int[] {cursor.row()}, 1).flatten()), 1));
    }

    private SQLException notConvertible(String target) {
        return SqlErrors.of(
                Condition.CAST_INVALID_INPUT,
                "Column " + (column + 1) + ", of the type " + type + ", cannot be read as " + target + ".");
    }
}
