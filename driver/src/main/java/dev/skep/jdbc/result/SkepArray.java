package dev.skep.jdbc.result;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import dev.skep.jdbc.catalog.Listing;
import dev.skep.jdbc.error.SqlErrors;
import dev.skep.jdbc.type.JdbcTypes;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** An array from a result, or from {@code createArrayOf}. */
public record SkepArray(DataType elementType, List<?> elements, ZoneId zone) implements java.sql.Array {
    @Override
    public String getBaseTypeName() {
        return JdbcTypes.name(elementType);
    }

    @Override
    public int getBaseType() {
        return JdbcTypes.of(elementType).code();
    }

    @Override
    public Object getArray() {
        Object[] array = (Object[])
                java.lang.reflect.Array.newInstance(JdbcTypes.of(elementType).javaClass(), elements.size());
        return elements.stream()
                .map(element -> JdbcValues.toJdbc(elementType, element, zone))
                .toArray(size -> array);
    }

    @Override
    public Object getArray(Map<String, Class<?>> typeMap) {
        return getArray();
    }

    @Override
    public Object getArray(long first, int count) throws SQLException {
        return slice(first, count).getArray();
    }

    @Override
    public Object getArray(long first, int count, Map<String, Class<?>> typeMap) throws SQLException {
        return getArray(first, count);
    }

    @Override
    public ResultSet getResultSet() throws SQLException {
        return getResultSet(1, elements.size());
    }

    @Override
    public ResultSet getResultSet(Map<String, Class<?>> typeMap) throws SQLException {
        return getResultSet();
    }

    @Override
    public ResultSet getResultSet(long first, int count) throws SQLException {
        List<?> part = slice(first, count).elements();
        return SkepResultSet.of(Listing.of(
                List.of(new Field("INDEX", DataType.INT), new Field("VALUE", elementType)),
                IntStream.range(0, part.size()).mapToObj(i -> Listing.row((int) first + i, part.get(i))),
                zone));
    }

    @Override
    public ResultSet getResultSet(long first, int count, Map<String, Class<?>> typeMap) throws SQLException {
        return getResultSet(first, count);
    }

    @Override
    public void free() {}

    @Override
    public String toString() {
        return (String) JdbcValues.cast(new DataType.ArrayType(elementType), elements, DataType.STRING, zone);
    }

    private SkepArray slice(long first, int count) throws SQLException {
        if (first < 1 || first > elements.size() + 1 || count < 0) {
            throw SqlErrors.of(
                    Condition.INVALID_INDEX, "An array of " + elements.size() + " has no element " + first + ".");
        }
        int end = (int) Math.min(elements.size(), first - 1 + count);
        return new SkepArray(elementType, elements.subList((int) first - 1, end), zone);
    }
}
