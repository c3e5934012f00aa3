package dev.skep.jdbc.parameter;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.function.EvalMode;
import dev.skep.jdbc.error.SqlErrors;
import dev.skep.jdbc.result.JdbcValues;
import dev.skep.jdbc.result.SkepArray;
import dev.skep.jdbc.result.SkepStruct;
import dev.skep.jdbc.type.JdbcTypeNames;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the SQL value for a Java collection, array, map or struct. Elements take their common type. */
public final class NestedValues {
    private static final int MAX_DEPTH = 64;

    private final ZoneId zone;
    private int depth;

    public NestedValues(ZoneId zone) {
        this.zone = zone;
    }

    static boolean isNested(Object value) {
        return value instanceof Collection
                || value instanceof Map
                || value instanceof java.sql.Array
                || value instanceof java.sql.Struct
                || (value.getClass().isArray() && !(value instanceof byte[]));
    }

    Literal literal(@Nullable Object value) throws SQLException {
        if (value == null || !isNested(value)) {
            return JavaValues.literal(value, zone);
        }
        SqlErrors.require(++depth <= MAX_DEPTH, "depth of nested values", depth);
        Literal literal = nested(value);
        depth--;
        return literal;
    }

    public SkepArray array(DataType element, Object[] values) throws SQLException {
        return new SkepArray(element, converted(literals(Arrays.asList(values)), element), zone);
    }

    /** A name that is no struct type, such as STRUCT alone, leaves the fields' types to their values. */
    public SkepStruct struct(String typeName, Object[] attributes) throws SQLException {
        List<Literal> values = literals(Arrays.asList(attributes));
        DataType.StructType type = typeName.contains("<")
                        && JdbcTypeNames.parse(typeName) instanceof DataType.StructType named
                ? named
                : new DataType.StructType(IntStream.range(0, values.size())
                        .mapToObj(i -> new Field("col" + (i + 1), values.get(i).type()))
                        .toList());
        SqlErrors.require(type.fields().size() == values.size(), "number of attributes for " + type, values.size());
        return new SkepStruct(
                type,
                IntStream.range(0, values.size())
                        .<@Nullable Object>mapToObj(i ->
                                converted(values.get(i), type.fields().get(i).type()))
                        .toList(),
                zone);
    }

    private Literal nested(Object value) throws SQLException {
        if (value instanceof SkepArray array) {
            return new Literal(new DataType.ArrayType(array.elementType()), array.elements());
        } else if (value instanceof SkepStruct struct) {
            return new Literal(struct.type(), struct.values());
        } else if (value instanceof java.sql.Array array) {
            return nested(array.getArray());
        } else if (value instanceof java.sql.Struct struct) {
            return nested(struct("", struct.getAttributes()));
        } else if (value instanceof Map<?, ?> map) {
            return map(literals(map.keySet()), literals(map.values()));
        }
        List<Literal> elements = literals(
                value instanceof Collection<?> collection
                        ? collection
                        : IntStream.range(0, java.lang.reflect.Array.getLength(value))
                                .mapToObj(i -> java.lang.reflect.Array.get(value, i))
                                .toList());
        DataType type = commonType(elements);
        return new Literal(new DataType.ArrayType(type), converted(elements, type));
    }

    private Literal map(List<Literal> keys, List<Literal> values) {
        DataType.MapType type = new DataType.MapType(commonType(keys), commonType(values));
        Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            Object key = converted(keys.get(i), type.key());
            if (key == null) {
                throw Condition.NULL_MAP_KEY.error("A map that is bound as a parameter has a null key.");
            }
            if (entries.containsKey(key)) {
                throw Condition.DUPLICATED_MAP_KEY.error(
                        "A map that is bound as a parameter has the key " + key + " twice.");
            }
            entries.put(key, converted(values.get(i), type.value()));
        }
        return new Literal(type, entries);
    }

    private List<Literal> literals(Collection<?> values) throws SQLException {
        List<Literal> literals = new ArrayList<>();
        for (Object value : values) {
            literals.add(literal(value));
        }
        return literals;
    }

    private static DataType commonType(List<Literal> values) {
        List<DataType> types = values.stream().map(Literal::type).distinct().toList();
        return types.isEmpty()
                ? DataType.VOID
                : Coercion.commonType(types, EvalMode.ANSI)
                        .orElseThrow(() -> Condition.CAST_INVALID_INPUT.error(
                                "A parameter mixes elements of the types " + types + "."));
    }

    private List<@Nullable Object> converted(List<Literal> values, DataType type) {
        return values.stream()
                .<@Nullable Object>map(value -> converted(value, type))
                .toList();
    }

    private @Nullable Object converted(Literal literal, DataType type) {
        return literal.value() == null ? null : JdbcValues.cast(literal.type(), literal.value(), type, zone);
    }
}
