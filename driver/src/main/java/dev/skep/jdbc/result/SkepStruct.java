package dev.skep.jdbc.result;

import dev.skep.connector.DataType;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A struct from a result, or from {@code createStruct}. */
public record SkepStruct(DataType.StructType type, List<?> values, ZoneId zone) implements java.sql.Struct {
    @Override
    public String getSQLTypeName() {
        return type.toString();
    }

    @Override
    public Object[] getAttributes() {
        return IntStream.range(0, values.size())
                .mapToObj(i -> JdbcValues.toJdbc(type.fields().get(i).type(), values.get(i), zone))
                .toArray();
    }

    @Override
    public Object[] getAttributes(Map<String, Class<?>> typeMap) {
        return getAttributes();
    }

    @Override
    public String toString() {
        return (String) JdbcValues.cast(type, values, DataType.STRING, zone);
    }
}
