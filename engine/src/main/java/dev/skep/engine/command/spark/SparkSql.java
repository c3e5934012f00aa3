package dev.skep.engine.command.spark;

import static java.util.Objects.requireNonNull;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.Kind;
import dev.skep.connector.Field;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableName;
import dev.skep.engine.command.context.InsertClause;
import dev.skep.engine.command.context.SessionState;
import dev.skep.engine.command.context.SqlText;
import dev.skep.engine.command.context.StatementContext;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.function.Casts;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.function.EvalMode;
import dev.skep.engine.sql.Name;
import dev.skep.engine.sql.parser.InsertText;
import dev.skep.engine.vector.ConstantVector;
import dev.skep.engine.vector.Vector;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the INSERT that Spark runs for a statement. */
record SparkSql(StatementContext context) {
    static String name(TableName table) {
        return SessionState.CATALOG + "." + Name.quote(table.database()) + "." + Name.quote(table.table());
    }

    /** It only appends: what an overwrite replaces is decided when Skep commits. */
    String insert(InsertClause clause, TableDefinition table, Map<String, @Nullable Object> staticPartition) {
        StringBuilder head = new StringBuilder("INSERT INTO ").append(name(table.name()));
        if (!staticPartition.isEmpty()) {
            head.append(table.partitionFields().stream()
                    .map(column -> partitionValue(column, staticPartition))
                    .collect(Collectors.joining(", ", " PARTITION (", ")")));
        }
        if (clause.byName()) {
            head.append(" BY NAME");
        } else if (!clause.columns().isEmpty()) {
            head.append(clause.columns().stream().map(Name::quote).collect(Collectors.joining(", ", " (", ")")));
        }
        return new InsertText(context.input().sql(), SqlText::string, this::parameter)
                .retargeted(clause.table(), head.toString());
    }

    private String partitionValue(Field column, Map<String, @Nullable Object> values) {
        Object value = values.get(column.name());
        String text = value == null
                ? "NULL"
                : text(Coercion.unbounded(column.type()), value, context.hive().zone());
        return Name.quote(column.name()) + (values.containsKey(column.name()) ? " = " + text : "");
    }

    /** JDBC lets a string fill any scalar column, which Spark's store assignment does not. */
    private String parameter(int index) {
        Literal given = context.relations().parameters().get(index);
        DataType filled = Coercion.unbounded(context.analysed(analyzer -> analyzer.parameterType(index)));
        boolean parsed = given.type().kind() == Kind.STRING
                && filled.kind() != Kind.VOID
                && !filled.kind().isNested();
        String value = literal(given.type(), given.value());
        return parsed ? cast(value, filled) : value;
    }

    private static String literal(DataType type, @Nullable Object value) {
        if (value == null) {
            return type.kind() == Kind.VOID ? "NULL" : cast("NULL", type);
        }
        List<String> items = new ArrayList<>();
        if (type instanceof DataType.ArrayType array) {
            ((List<?>) value).forEach(element -> items.add(literal(array.element(), element)));
            return cast("array(" + String.join(", ", items) + ")", type);
        } else if (type instanceof DataType.MapType map) {
            ((Map<?, ?>) value)
                    .forEach((key, item) -> items.add(literal(map.key(), key) + ", " + literal(map.value(), item)));
            return cast("map(" + String.join(", ", items) + ")", type);
        } else if (type instanceof DataType.StructType struct) {
            for (Field field : struct.fields()) {
                items.add(literal(field.type(), ((List<?>) value).get(items.size())));
            }
            return cast("struct(" + String.join(", ", items) + ")", type);
        }
        return switch (type.kind()) {
            case BINARY -> "X'" + HexFormat.of().formatHex((byte[]) value) + "'";
            // With its zone, since a time on the session's clock may come twice.
            case TIMESTAMP -> cast(text(type, value, ZoneOffset.UTC) + " 'Z'", type);
            default -> cast(text(type, value, ZoneOffset.UTC), type);
        };
    }

    private static String cast(String sql, DataType type) {
        return "CAST(" + sql + " AS " + SqlText.type(type) + ")";
    }

    private static String text(DataType type, Object value, ZoneId zone) {
        Vector text = Casts.kernel(type, DataType.STRING, EvalMode.ANSI, zone, null)
                .apply(List.of(ConstantVector.of(type, value, 1)), 1);
        return SqlText.string((String) requireNonNull(text.getObject(0)));
    }
}
