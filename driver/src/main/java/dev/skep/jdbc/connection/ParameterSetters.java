package dev.skep.jdbc.connection;

import dev.skep.connector.DataType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.jdbc.backend.Backend;
import dev.skep.jdbc.error.SqlErrors;
import dev.skep.jdbc.parameter.JavaValues;
import dev.skep.jdbc.parameter.Parameters;
import dev.skep.jdbc.result.JdbcValues;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** JDBC's setters of values. Some of Avatica's do nothing and others cut microseconds, so none of them is used. */
public abstract class ParameterSetters extends StreamSetters {
    private final Backend backend;
    private final Parameters parameters;

    ParameterSetters(SkepConnection connection, int count, int holdability) {
        super(connection, holdability);
        backend = connection.backend();
        parameters = new Parameters(count);
    }

    final Parameters parameters() {
        return parameters;
    }

    /** The type of the column that a marker fills or is compared with, or else VOID. */
    abstract DataType target(int index) throws SQLException;

    @Override
    public void clearParameters() throws SQLException {
        checkOpen();
        parameters.clear();
    }

    @Override
    public void setBoolean(int number, boolean value) throws SQLException {
        parameters.setLong(index(number), DataType.BOOLEAN, value ? 1 : 0);
    }

    @Override
    public void setByte(int number, byte value) throws SQLException {
        parameters.setLong(index(number), DataType.TINYINT, value);
    }

    @Override
    public void setShort(int number, short value) throws SQLException {
        parameters.setLong(index(number), DataType.SMALLINT, value);
    }

    @Override
    public void setInt(int number, int value) throws SQLException {
        parameters.setLong(index(number), DataType.INT, value);
    }

    @Override
    public void setLong(int number, long value) throws SQLException {
        parameters.setLong(index(number), DataType.BIGINT, value);
    }

    @Override
    public void setFloat(int number, float value) throws SQLException {
        parameters.setDouble(index(number), DataType.FLOAT, value);
    }

    @Override
    public void setDouble(int number, double value) throws SQLException {
        parameters.setDouble(index(number), DataType.DOUBLE, value);
    }

    @Override
    public void setString(int number, @Nullable String value) throws SQLException {
        parameters.setObject(index(number), DataType.STRING, value);
    }

    @Override
    public void setNString(int number, @Nullable String value) throws SQLException {
        setString(number, value);
    }

    @Override
    public void setNull(int number, int sqlType) throws SQLException {
        setString(number, null);
    }

    @Override
    public void setNull(int number, int sqlType, String typeName) throws SQLException {
        setNull(number, sqlType);
    }

    @Override
    public void setBytes(int number, byte @Nullable [] value) throws SQLException {
        setObject(number, value);
    }

    @Override
    public void setDate(int number, java.sql.@Nullable Date value) throws SQLException {
        setObject(number, value);
    }

    @Override
    public void setTime(int number, java.sql.@Nullable Time value) throws SQLException {
        setObject(number, value);
    }

    @Override
    public void setArray(int number, java.sql.@Nullable Array value) throws SQLException {
        setObject(number, value);
    }

    @Override
    public void setURL(int number, java.net.@Nullable URL value) throws SQLException {
        setObject(number, value);
    }

    @Override
    public void setBigDecimal(int number, @Nullable BigDecimal value) throws SQLException {
        int index = index(number);
        if (value == null) {
            setObject(number, null);
            return;
        }
        try {
            parameters.setDecimal(index, value);
        } catch (SkepException e) {
            throw SqlErrors.translate(e);
        }
    }

    @Override
    public void setDate(int number, java.sql.@Nullable Date value, @Nullable Calendar calendar) throws SQLException {
        ZoneId zone = JdbcValues.zone(calendar);
        setObject(
                number,
                value == null || zone.equals(ZoneId.systemDefault())
                        ? value
                        : LocalDate.ofInstant(Instant.ofEpochMilli(value.getTime()), zone));
    }

    @Override
    public void setTime(int number, java.sql.@Nullable Time value, @Nullable Calendar calendar) throws SQLException {
        ZoneId zone = JdbcValues.zone(calendar);
        setObject(
                number,
                value == null || zone.equals(ZoneId.systemDefault())
                        ? value
                        : java.time.LocalTime.ofInstant(Instant.ofEpochMilli(value.getTime()), zone));
    }

    @Override
    public void setTimestamp(int number, @Nullable Timestamp value) throws SQLException {
        setObject(number, value);
    }

    @Override
    public void setTimestamp(int number, @Nullable Timestamp value, @Nullable Calendar calendar) throws SQLException {
        setObject(number, value == null ? null : forTarget(index(number), value, JdbcValues.zone(calendar)));
    }

    @Override
    public void setObject(int number, @Nullable Object value) throws SQLException {
        setObject(number, value, Types.OTHER);
    }

    @Override
    public void setObject(int number, @Nullable Object value, int sqlType) throws SQLException {
        setObject(number, value, sqlType, -1);
    }

    @Override
    public void setObject(int number, @Nullable Object value, SQLType type) throws SQLException {
        setObject(number, value, type, -1);
    }

    @Override
    public void setObject(int number, @Nullable Object value, SQLType type, int scale) throws SQLException {
        SqlErrors.require(type != null, "SQL type", type);
        setObject(number, value, type.getVendorTypeNumber(), scale);
    }

    @Override
    public void setObject(int number, @Nullable Object value, int sqlType, int scale) throws SQLException {
        int index = index(number);
        try {
            ZoneId zone = backend.zone();
            Object given = value instanceof Timestamp time ? forTarget(index, time, ZoneId.systemDefault()) : value;
            Literal literal = JavaValues.convert(JavaValues.literal(given, zone), sqlType, scale, zone);
            if (literal.value() instanceof BigDecimal decimal) {
                parameters.setDecimal(index, decimal);
            } else {
                parameters.setObject(index, literal.type(), literal.value());
            }
        } catch (ArithmeticException | DateTimeException e) {
            throw SqlErrors.of(
                    Condition.DATETIME_OVERFLOW, "Parameter " + number + ", " + value + ", is out of range.");
        } catch (RuntimeException e) {
            throw SqlErrors.translate(e);
        }
    }

    @Override
    public void setRef(int number, java.sql.Ref value) throws SQLException {
        throw SqlErrors.unsupported("Ref parameters");
    }

    @Override
    public void setRowId(int number, java.sql.RowId value) throws SQLException {
        throw SqlErrors.unsupported("RowId parameters");
    }

    /** A TIMESTAMP_NTZ takes what the caller's clock shows, since that is how {@code getTimestamp} reads it. */
    private Object forTarget(int index, Timestamp time, ZoneId clock) throws SQLException {
        Instant moment = time.toInstant();
        boolean agree = clock.getRules()
                .getOffset(moment)
                .equals(backend.zone().getRules().getOffset(moment));
        return agree || !target(index).equals(DataType.TIMESTAMP_NTZ) ? moment : LocalDateTime.ofInstant(moment, clock);
    }

    private int index(int number) throws SQLException {
        checkOpen();
        return SqlErrors.index(number, parameters.count(), "parameter");
    }
}
