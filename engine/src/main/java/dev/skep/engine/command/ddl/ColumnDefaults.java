package dev.skep.engine.command.ddl;

import static java.util.Objects.requireNonNull;

import dev.skep.connector.DataType;
import dev.skep.engine.catalog.ColumnDefinition;
import dev.skep.engine.catalog.TableName;
import dev.skep.engine.command.context.SqlText;
import dev.skep.engine.command.context.StatementContext;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.function.Casts;
import dev.skep.engine.function.EvalMode;
import dev.skep.engine.vector.ConstantVector;
import dev.skep.engine.vector.Vector;
import java.time.Instant;
import java.util.List;

/** A column's DEFAULT as the value of files that lack the column. */
final class ColumnDefaults {
    private ColumnDefaults() {}

    static void check(ColumnDefinition column, TableName table, StatementContext context) {
        Literal unused = context.analysed(analyzer -> analyzer.defaultOf(table.toString(), column));
    }

    /** Fixes the value now, so that neither the clock nor a later SET DEFAULT changes what old rows read. */
    static ColumnDefinition forOldFilesToo(ColumnDefinition column, TableName table, StatementContext context) {
        Literal value = context.analysed(analyzer -> analyzer.defaultOf(table.toString(), column));
        if (value.value() == null) {
            return column;
        }
        String sql = column.defaultSql();
        if (value.value() instanceof Instant instant) {
            sql = "TIMESTAMP " + SqlText.string(instant.toString());
        } else if (!value.type().kind().isNested() && value.type().kind() != DataType.Kind.BINARY) {
            Vector text = Casts.kernel(
                            value.type(),
                            DataType.STRING,
                            EvalMode.ANSI,
                            context.hive().zone(),
                            null)
                    .apply(List.of(ConstantVector.of(value.type(), value.value(), 1)), 1);
            sql = "CAST(" + SqlText.string((String) requireNonNull(text.getObject(0))) + " AS "
                    + SqlText.type(value.type()) + ")";
        }
        return new ColumnDefinition(
                column.name(), column.type(), column.comment(), column.defaultSql(), sql, column.notNull());
    }
}
