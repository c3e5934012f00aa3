package dev.skep.engine.format.orc;

import dev.skep.connector.DataType;
import dev.skep.connector.Filter;
import dev.skep.connector.Filter.Operator;
import dev.skep.engine.vector.LongValues;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.io.sarg.PredicateLeaf;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgument;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgumentFactory;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;

/**
 * Turns filters into the library's search argument, by which it skips stripes and row groups. A filter is left out
 * wherever the library might compare otherwise than Spark.
 */
final class SearchArguments {
    /** Earlier values are stored in another calendar. */
    private static final int FIRST_YEAR = 1900;

    private static final int LAST_YEAR = 9999;

    /** Writers differ in the zone and precision of their timestamps' bounds, but by less than this. */
    private static final Duration SLACK = Duration.ofDays(2);

    private final ReadSchema schema;

    private interface Step {
        SearchArgument.Builder apply(SearchArgument.Builder builder);
    }

    SearchArguments(ReadSchema schema) {
        this.schema = schema;
    }

    Optional<SearchArgument> of(List<Filter> filters) {
        return translate(new Filter.AllOf(filters))
                .map(part -> part.apply(SearchArgumentFactory.newBuilder(new Configuration(false)))
                        .build());
    }

    private Optional<Step> translate(Filter filter) {
        if (filter instanceof Filter.AllOf all) {
            return join(SearchArgument.Builder::startAnd, translateEach(all.filters()));
        }
        if (filter instanceof Filter.AnyOf any) {
            List<Step> parts = translateEach(any.filters());
            return parts.size() < any.filters().size()
                    ? Optional.empty()
                    : join(SearchArgument.Builder::startOr, parts);
        }
        if (filter instanceof Filter.IsNull isNull) {
            return leaf(isNull.column()).map(leaf -> leaf::isNull);
        }
        if (filter instanceof Filter.IsNotNull isNotNull) {
            return leaf(isNotNull.column())
                    .map(leaf -> builder -> leaf.isNull(builder.startNot()).end());
        }
        if (filter instanceof Filter.Comparison comparison && isSafe(comparison.value())) {
            return leaf(comparison.column()).flatMap(leaf -> leaf.compare(comparison.operator(), comparison.value()));
        }
        if (filter instanceof Filter.OneOf oneOf
                && !oneOf.values().isEmpty()
                && oneOf.values().stream().allMatch(value -> isSafe(value) && !(value instanceof Instant))) {
            return leaf(oneOf.column())
                    .map(leaf -> builder -> builder.in(
                            leaf.name,
                            leaf.kind,
                            oneOf.values().stream().map(leaf::literal).toArray()));
        }
        return Optional.empty();
    }

    private List<Step> translateEach(List<Filter> filters) {
        return filters.stream().flatMap(filter -> translate(filter).stream()).toList();
    }

    private static Optional<Step> join(Step start, List<Step> parts) {
        return parts.isEmpty()
                ? Optional.empty()
                : Optional.of(builder -> {
                    SearchArgument.Builder inside = start.apply(builder);
                    for (Step part : parts) {
                        inside = part.apply(inside);
                    }
                    return inside.end();
                });
    }

    private static boolean isSafe(Object value) {
        if (value instanceof String text) {
            // From the surrogates on, UTF-16 and UTF-8 sort differently.
            return text.chars().allMatch(c -> c < Character.MIN_SURROGATE);
        }
        if (value instanceof Double || value instanceof Float) {
            double number = ((Number) value).doubleValue();
            return number != 0 && !Double.isNaN(number);
        }
        int year = value instanceof LocalDate date
                ? date.getYear()
                : value instanceof Instant instant
                        ? instant.atOffset(ZoneOffset.UTC).getYear()
                        : LAST_YEAR;
        return year > FIRST_YEAR && year <= LAST_YEAR;
    }

    private Optional<Leaf> leaf(String name) {
        return schema.columns().stream()
                .filter(column -> column.field().name().equalsIgnoreCase(name) && column.isScalarAsStored())
                .findFirst()
                .flatMap(column -> {
                    DataType type = column.field().type();
                    PredicateLeaf.Type kind = switch (column.stored().getCategory()) {
                        case BOOLEAN -> PredicateLeaf.Type.BOOLEAN;
                        case BYTE, SHORT, INT, LONG -> PredicateLeaf.Type.LONG;
                        case FLOAT, DOUBLE -> PredicateLeaf.Type.FLOAT;
                        case DECIMAL -> PredicateLeaf.Type.DECIMAL;
                        case STRING, VARCHAR -> PredicateLeaf.Type.STRING;
                        case DATE -> type.equals(DataType.DATE) ? PredicateLeaf.Type.DATE : null;
                        case TIMESTAMP -> PredicateLeaf.Type.TIMESTAMP;
                        default -> null;
                    };
                    String stored = schema.root().getFieldNames().get(column.position());
                    return kind == null || stored.isEmpty()
                            ? Optional.empty()
                            : Optional.of(new Leaf(OrcTypes.quoted(stored), kind, type));
                });
    }

    private record Leaf(String name, PredicateLeaf.Type kind, DataType type) {
        SearchArgument.Builder isNull(SearchArgument.Builder builder) {
            return builder.isNull(name, kind);
        }

        Optional<Step> compare(Operator operator, Object value) {
            if (value instanceof Instant instant) {
                Timestamp before = Timestamp.from(instant.minus(SLACK));
                Timestamp after = Timestamp.from(instant.plus(SLACK));
                return switch (operator) {
                    case EQUAL -> Optional.of(builder -> builder.between(name, kind, before, after));
                    case NOT_EQUAL -> Optional.empty();
                    case LESS, LESS_OR_EQUAL -> Optional.of(builder -> builder.lessThan(name, kind, after));
                    case GREATER, GREATER_OR_EQUAL ->
                        Optional.of(builder ->
                                builder.startNot().lessThan(name, kind, before).end());
                };
            }
            Object literal = literal(value);
            return Optional.of(builder -> switch (operator) {
                case EQUAL -> builder.equals(name, kind, literal);
                case NOT_EQUAL -> builder.startNot().equals(name, kind, literal).end();
                case LESS -> builder.lessThan(name, kind, literal);
                case LESS_OR_EQUAL -> builder.lessThanEquals(name, kind, literal);
                case GREATER ->
                    builder.startNot().lessThanEquals(name, kind, literal).end();
                case GREATER_OR_EQUAL ->
                    builder.startNot().lessThan(name, kind, literal).end();
            });
        }

        Object literal(Object value) {
            return switch (kind) {
                case LONG -> Long.valueOf(LongValues.encode(type, value));
                case FLOAT -> Double.valueOf(((Number) value).doubleValue());
                case DECIMAL -> new HiveDecimalWritable(HiveDecimal.create((BigDecimal) value));
                case DATE -> Date.valueOf((LocalDate) value);
                default -> value;
            };
        }
    }
}
