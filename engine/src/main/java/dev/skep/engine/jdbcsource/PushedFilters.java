package dev.skep.engine.jdbcsource;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.connector.Filter;
import dev.skep.connector.Filter.Operator;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Turns filters into conditions for the database. The engine tests the rows again, so a condition may keep too many,
 * as an equality does under a collation that ignores case. It must never drop a row that Skep would keep.
 */
record PushedFilters(
        Database database, List<Field> declared, List<SourceColumn> source, Optional<String> binaryCollation) {
    /** Databases limit a statement's markers, some to about two thousand. */
    private static final int MOST_VALUES = 1000;

    /** Outside these years lie the stand-ins for infinity, and calendars and ranges differ. */
    private static final int FIRST_YEAR = 1600;

    private static final int LAST_YEAR = 9998;
    private static final Duration NEAR = Duration.ofDays(2);

    List<Where> of(List<Filter> filters) {
        List<Where> pushed = new ArrayList<>();
        int values = 0;
        for (Filter filter : filters) {
            Optional<Where> where = of(filter);
            if (where.isPresent() && values + where.get().values().size() <= MOST_VALUES) {
                pushed.add(where.get());
                values += where.get().values().size();
            }
        }
        return pushed;
    }

    private Optional<Where> of(Filter filter) {
        if (filter instanceof Filter.AllOf all) {
            List<Where> terms = of(all.filters());
            return terms.isEmpty() ? Optional.empty() : Optional.of(Where.joined("AND", terms));
        }
        if (filter instanceof Filter.AnyOf any) {
            List<Where> terms = of(any.filters());
            return terms.isEmpty() || terms.size() < any.filters().size()
                    ? Optional.empty()
                    : Optional.of(Where.joined("OR", terms));
        }
        if (filter instanceof Filter.IsNull test) {
            return nullTest(test.column(), " IS NULL");
        }
        if (filter instanceof Filter.IsNotNull test) {
            return nullTest(test.column(), " IS NOT NULL");
        }
        if (filter instanceof Filter.OneOf in && !in.values().isEmpty()) {
            String markers = String.join(", ", Collections.nCopies(in.values().size(), "?"));
            return comparison(in.column(), " IN (" + markers + ")", true, in.values());
        }
        if (filter instanceof Filter.Comparison test) {
            String operator = switch (test.operator()) {
                case EQUAL -> " = ?";
                case NOT_EQUAL -> " <> ?";
                case LESS -> " < ?";
                case LESS_OR_EQUAL -> " <= ?";
                case GREATER -> " > ?";
                case GREATER_OR_EQUAL -> " >= ?";
            };
            return comparison(test.column(), operator, test.operator() == Operator.EQUAL, List.of(test.value()));
        }
        return Optional.empty();
    }

    /** Not for every type: a row of NULLs, for one, is NULL to PostgreSQL and text to Skep. */
    private Optional<Where> nullTest(String name, String test) {
        SourceColumn column = SourceColumn.named(name, source, database.table());
        DataType type = typeOf(name);
        return (isOrdered(column, type) || isText(column, type))
                        && database.dialect().testsNullAlike(column)
                ? Optional.of(Where.of(database.dialect().quote(column.name()) + test))
                : Optional.empty();
    }

    private Optional<Where> comparison(String name, String test, boolean equality, List<Object> values) {
        SourceColumn column = SourceColumn.named(name, source, database.table());
        DataType type = typeOf(name);
        boolean text = isText(column, type);
        if (!(text ? equality || binaryCollation.isPresent() : isOrdered(column, type))
                || !values.stream().allMatch(value -> comparesAlike(value, column))) {
            return Optional.empty();
        }
        String collation = text && !equality ? binaryCollation.orElseThrow() : "";
        return Optional.of(new Where(
                database.dialect().quote(column.name()) + collation + test,
                values.stream().map(value -> bound(value, column)).toList()));
    }

    private DataType typeOf(String name) {
        return declared.get(Field.indexOf(declared, name)).type();
    }

    private boolean isText(SourceColumn column, DataType type) {
        return type.kind() == DataType.Kind.STRING
                && !(type instanceof DataType.BoundedString text && text.padded())
                && database.dialect().isPlainText(column);
    }

    /** A column that is read as another type than its own may be rounded or parsed on the way. */
    private boolean isOrdered(SourceColumn column, DataType type) {
        DataType own = database.dialect().typeOf(column, type.kind() == DataType.Kind.TIMESTAMP_NTZ);
        return own != null
                && (own.equals(type) || (own.kind().isIntegral() && type.kind().isIntegral()))
                && database.dialect().ordersAlike(column, type);
    }

    private boolean comparesAlike(Object value, SourceColumn column) {
        if (value instanceof String text) {
            // An encoding that lacks a character makes an error of it, and U+FFFD may stand for bytes that are no text.
            return text.chars().allMatch(c -> c != 0 && c != 0xFFFD && (c < 128 || binaryCollation.isPresent()));
        }
        if (value instanceof Instant instant) {
            // Where clocks change, their readings are not in the order of their instants.
            ZoneOffsetTransition change = database.scope().zone().getRules().nextTransition(instant.minus(NEAR));
            return comparesAlike(LocalDate.ofInstant(instant, ZoneOffset.UTC), column)
                    && (column.hasZone()
                            || change == null
                            || change.getInstant().isAfter(instant.plus(NEAR)));
        }
        if (value instanceof LocalDateTime clock) {
            return comparesAlike(clock.toLocalDate(), column);
        }
        return !(value instanceof LocalDate date) || (date.getYear() >= FIRST_YEAR && date.getYear() <= LAST_YEAR);
    }

    /** A driver may send a float as its shortest digits, which are another double. */
    private Object bound(Object value, SourceColumn column) {
        return value instanceof Float single
                ? Double.valueOf(single.doubleValue())
                : Times.forColumn(value, column, database.scope().zone());
    }
}
