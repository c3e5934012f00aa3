package dev.skep.server.avatica;

import dev.skep.connector.DataType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.session.ParameterRows;
import dev.skep.jdbc.parameter.JavaValues;
import dev.skep.jdbc.parameter.ParameterBatch;
import dev.skep.jdbc.parameter.Parameters;
import dev.skep.jdbc.result.JdbcValues;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/** The parameters that Avatica's own clients send. A timestamp is milliseconds on the session's wall clock. */
final class AvaticaParameters {
    private static final Literal NULL = new Literal(DataType.VOID, null);

    private AvaticaParameters() {}

    static List<Literal> literals(List<TypedValue> values, int markers) {
        return entry(values, markers).literals();
    }

    static ParameterRows rows(Stream<List<TypedValue>> entries, int markers) {
        ParameterBatch batch = new ParameterBatch();
        entries.forEach(values -> batch.add(entry(values, markers)));
        return batch.rows();
    }

    private static Parameters entry(List<TypedValue> values, int markers) {
        Parameters entry = new Parameters(markers);
        for (int i = 0; i < markers; i++) {
            TypedValue value = i < values.size() ? values.get(i) : null;
            if (value == null) {
                throw Condition.UNBOUND_SQL_PARAMETER.error("Parameter " + (i + 1) + " has not been set.");
            }
            try {
                Literal literal = literal(value.type, value.componentType, value.value);
                if (literal.value() instanceof BigDecimal decimal) {
                    entry.setDecimal(i, decimal);
                } else {
                    entry.setObject(i, literal.type(), literal.value());
                }
            } catch (ClassCastException | IllegalArgumentException | ArithmeticException | DateTimeException e) {
                throw Condition.CAST_INVALID_INPUT.error(
                        "Parameter " + (i + 1) + " is not a valid " + value.type + ".");
            }
        }
        return entry;
    }

    private static Literal literal(@Nullable Rep rep, @Nullable Rep elementRep, @Nullable Object value) {
        if (value == null) {
            return NULL;
        }
        if (value instanceof TypedValue typed) {
            return literal(typed.type, typed.componentType, typed.value);
        }
        if (value instanceof List<?> elements) {
            return array(elements.stream()
                    .map(element -> literal(elementRep, elementRep, element))
                    .toList());
        }
        return switch (rep == null || rep == Rep.OBJECT ? Rep.of(value.getClass()) : rep) {
            case BOOLEAN, PRIMITIVE_BOOLEAN -> new Literal(DataType.BOOLEAN, (Boolean) value);
            case BYTE, PRIMITIVE_BYTE ->
                new Literal(DataType.TINYINT, number(value).byteValueExact());
            case SHORT, PRIMITIVE_SHORT ->
                new Literal(DataType.SMALLINT, number(value).shortValueExact());
            case INTEGER, PRIMITIVE_INT ->
                new Literal(DataType.INT, number(value).intValueExact());
            case LONG, PRIMITIVE_LONG ->
                new Literal(DataType.BIGINT, number(value).longValueExact());
            case FLOAT, PRIMITIVE_FLOAT -> new Literal(DataType.FLOAT, ((Number) value).floatValue());
            case DOUBLE, PRIMITIVE_DOUBLE -> new Literal(DataType.DOUBLE, ((Number) value).doubleValue());
            case NUMBER -> JavaValues.decimal(number(value));
            case STRING, CHARACTER, PRIMITIVE_CHAR -> new Literal(DataType.STRING, value.toString());
            case BYTE_STRING ->
                new Literal(
                        DataType.BINARY,
                        value instanceof byte[] bytes
                                ? bytes
                                : Base64.getMimeDecoder().decode((String) value));
            case JAVA_SQL_DATE ->
                new Literal(DataType.DATE, LocalDate.ofEpochDay(number(value).intValueExact()));
            case JAVA_SQL_TIME ->
                new Literal(
                        DataType.STRING,
                        DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plus(
                                Duration.ofMillis(number(value).intValueExact()))));
            case JAVA_SQL_TIMESTAMP, JAVA_UTIL_DATE ->
                new Literal(
                        DataType.TIMESTAMP_NTZ,
                        LocalDateTime.ofInstant(
                                Instant.ofEpochMilli(number(value).longValueExact()), ZoneOffset.UTC));
            default ->
                throw Condition.UNSUPPORTED_FEATURE.error(
                        "Skep does not support Avatica's parameters of the kind " + rep + ".");
        };
    }

    private static Literal array(List<Literal> elements) {
        DataType element = elements.stream().map(Literal::type).reduce(DataType.VOID, AvaticaParameters::wider);
        List<@Nullable Object> values = new ArrayList<>();
        elements.forEach(each -> values.add(each.value()));
        return new Literal(new DataType.ArrayType(element), values);
    }

    private static DataType wider(DataType left, DataType right) {
        if (left instanceof DataType.DecimalType one && right instanceof DataType.DecimalType other) {
            int scale = Math.max(one.scale(), other.scale());
            int precision = scale + Math.max(one.precision() - one.scale(), other.precision() - other.scale());
            if (precision <= DataType.DecimalType.MAX_PRECISION) {
                return new DataType.DecimalType(precision, scale);
            }
        } else if (left instanceof DataType.ArrayType one && right instanceof DataType.ArrayType other) {
            return new DataType.ArrayType(wider(one.element(), other.element()));
        } else if (left.equals(right) || right.equals(DataType.VOID)) {
            return left;
        } else if (left.equals(DataType.VOID)) {
            return right;
        }
        throw Condition.CAST_INVALID_INPUT.error("An array parameter mixes " + left + " and " + right + ".");
    }

    private static BigDecimal number(Object value) {
        return value instanceof Long || value instanceof Integer
                ? BigDecimal.valueOf(((Number) value).longValue())
                : JdbcValues.toDecimal((Number) value);
    }
}
