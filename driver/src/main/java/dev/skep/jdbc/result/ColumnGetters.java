package dev.skep.jdbc.result;

import dev.skep.engine.error.Condition;
import dev.skep.jdbc.error.SqlErrors;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.util.Cursor;
import org.jspecify.annotations.Nullable;

/** The common getters. Avatica's own give no SQLState to a wrong number or label, and search the labels at each call. */
public abstract class ColumnGetters extends AvaticaResultSet {
    private final Map<String, Integer> numbers = new HashMap<>();

    ColumnGetters(
            @Nullable AvaticaStatement statement,
            QueryState state,
            Meta.Signature signature,
            Meta.@Nullable Frame firstFrame)
            throws SQLException {
        super(
                statement,
                state,
                signature,
                new SkepResultSetMetaData(signature.columns),
                TimeZone.getDefault(),
                firstFrame);
    }

    @Override
    public int findColumn(String label) throws SQLException {
        checkOpen();
        Integer known = numbers.get(label);
        if (known != null) {
            return known;
        }
        List<String> labels =
                columnMetaDataList.stream().map(column -> column.label).toList();
        for (int i = 0; i < labels.size(); i++) {
            if (labels.get(i).equalsIgnoreCase(label)) {
                numbers.put(label, i + 1);
                return i + 1;
            }
        }
        throw SqlErrors.of(
                Condition.UNRESOLVED_COLUMN, "The result has no column '" + label + "'. It has " + labels + ".");
    }

    @Override
    public @Nullable String getString(int number) throws SQLException {
        return column(number).getString();
    }

    @Override
    public @Nullable String getString(String label) throws SQLException {
        return getString(findColumn(label));
    }

    @Override
    public boolean getBoolean(int number) throws SQLException {
        return column(number).getBoolean();
    }

    @Override
    public boolean getBoolean(String label) throws SQLException {
        return getBoolean(findColumn(label));
    }

    @Override
    public byte getByte(int number) throws SQLException {
        return column(number).getByte();
    }

    @Override
    public byte getByte(String label) throws SQLException {
        return getByte(findColumn(label));
    }

    @Override
    public short getShort(int number) throws SQLException {
        return column(number).getShort();
    }

    @Override
    public short getShort(String label) throws SQLException {
        return getShort(findColumn(label));
    }

    @Override
    public int getInt(int number) throws SQLException {
        return column(number).getInt();
    }

    @Override
    public int getInt(String label) throws SQLException {
        return getInt(findColumn(label));
    }

    @Override
    public long getLong(int number) throws SQLException {
        return column(number).getLong();
    }

    @Override
    public long getLong(String label) throws SQLException {
        return getLong(findColumn(label));
    }

    @Override
    public float getFloat(int number) throws SQLException {
        return column(number).getFloat();
    }

    @Override
    public float getFloat(String label) throws SQLException {
        return getFloat(findColumn(label));
    }

    @Override
    public double getDouble(int number) throws SQLException {
        return column(number).getDouble();
    }

    @Override
    public double getDouble(String label) throws SQLException {
        return getDouble(findColumn(label));
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(int number) throws SQLException {
        return column(number).getBigDecimal();
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(String label) throws SQLException {
        return getBigDecimal(findColumn(label));
    }

    @Override
    public byte @Nullable [] getBytes(int number) throws SQLException {
        return column(number).getBytes();
    }

    @Override
    public byte @Nullable [] getBytes(String label) throws SQLException {
        return getBytes(findColumn(label));
    }

    @Override
    public java.sql.@Nullable Date getDate(int number) throws SQLException {
        return column(number).getDate(localCalendar);
    }

    @Override
    public java.sql.@Nullable Date getDate(String label) throws SQLException {
        return getDate(findColumn(label));
    }

    @Override
    public java.sql.@Nullable Timestamp getTimestamp(int number) throws SQLException {
        return column(number).getTimestamp(localCalendar);
    }

    @Override
    public java.sql.@Nullable Timestamp getTimestamp(String label) throws SQLException {
        return getTimestamp(findColumn(label));
    }

    @Override
    public java.sql.@Nullable Array getArray(int number) throws SQLException {
        return column(number).getArray();
    }

    @Override
    public java.sql.@Nullable Array getArray(String label) throws SQLException {
        return getArray(findColumn(label));
    }

    @Override
    public @Nullable Object getObject(int number) throws SQLException {
        return column(number).getObject();
    }

    @Override
    public @Nullable Object getObject(String label) throws SQLException {
        return getObject(findColumn(label));
    }

    @Override
    public <T> @Nullable T getObject(int number, Class<T> type) throws SQLException {
        SqlErrors.require(type != null, "class", type);
        return column(number).getObject(type);
    }

    @Override
    public <T> @Nullable T getObject(String label, Class<T> type) throws SQLException {
        return getObject(findColumn(label), type);
    }

    private Cursor.Accessor column(int number) throws SQLException {
        checkOpen();
        return accessorList.get(SqlErrors.index(number, accessorList.size(), "column"));
    }
}
