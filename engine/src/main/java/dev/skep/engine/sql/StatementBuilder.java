package dev.skep.engine.sql;

import static dev.skep.engine.sql.Constants.optionalString;
import static dev.skep.engine.sql.Syntax.each;

import dev.skep.engine.error.Condition;
import dev.skep.engine.sql.grammar.SqlBaseVisitor;
import dev.skep.engine.sql.grammar.SqlParser.CreateDatabaseContext;
import dev.skep.engine.sql.grammar.SqlParser.CreateSourceViewContext;
import dev.skep.engine.sql.grammar.SqlParser.CreateTableContext;
import dev.skep.engine.sql.grammar.SqlParser.CreateTableLikeContext;
import dev.skep.engine.sql.grammar.SqlParser.CreateViewContext;
import dev.skep.engine.sql.grammar.SqlParser.DataStatementContext;
import dev.skep.engine.sql.grammar.SqlParser.DatabaseClauseContext;
import dev.skep.engine.sql.grammar.SqlParser.DeleteContext;
import dev.skep.engine.sql.grammar.SqlParser.DescribeDatabaseContext;
import dev.skep.engine.sql.grammar.SqlParser.DescribeFunctionContext;
import dev.skep.engine.sql.grammar.SqlParser.DescribeHistoryContext;
import dev.skep.engine.sql.grammar.SqlParser.DescribeQueryContext;
import dev.skep.engine.sql.grammar.SqlParser.DescribeTableContext;
import dev.skep.engine.sql.grammar.SqlParser.DropDatabaseContext;
import dev.skep.engine.sql.grammar.SqlParser.DropTableContext;
import dev.skep.engine.sql.grammar.SqlParser.DropViewContext;
import dev.skep.engine.sql.grammar.SqlParser.ExplainContext;
import dev.skep.engine.sql.grammar.SqlParser.InsertTargetContext;
import dev.skep.engine.sql.grammar.SqlParser.LoadDataContext;
import dev.skep.engine.sql.grammar.SqlParser.MergeContext;
import dev.skep.engine.sql.grammar.SqlParser.NameContext;
import dev.skep.engine.sql.grammar.SqlParser.OnCatalogContext;
import dev.skep.engine.sql.grammar.SqlParser.OptimizeContext;
import dev.skep.engine.sql.grammar.SqlParser.PartitionSpecContext;
import dev.skep.engine.sql.grammar.SqlParser.RefreshTableContext;
import dev.skep.engine.sql.grammar.SqlParser.RestoreContext;
import dev.skep.engine.sql.grammar.SqlParser.SetTimeZoneContext;
import dev.skep.engine.sql.grammar.SqlParser.SettingContext;
import dev.skep.engine.sql.grammar.SqlParser.ShowColumnsContext;
import dev.skep.engine.sql.grammar.SqlParser.ShowDatabasesContext;
import dev.skep.engine.sql.grammar.SqlParser.ShowFunctionsContext;
import dev.skep.engine.sql.grammar.SqlParser.ShowPartitionsContext;
import dev.skep.engine.sql.grammar.SqlParser.ShowTablesContext;
import dev.skep.engine.sql.grammar.SqlParser.TruncateTableContext;
import dev.skep.engine.sql.grammar.SqlParser.UndropTableContext;
import dev.skep.engine.sql.grammar.SqlParser.UpdateContext;
import dev.skep.engine.sql.grammar.SqlParser.UseContext;
import dev.skep.engine.sql.grammar.SqlParser.VacuumContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Builds statements from the parse tree. */
final class StatementBuilder extends SqlBaseVisitor<Statement> {
    private static final Pattern ZONE_OFFSET =
            Pattern.compile("(?i)([+-]?)(\\d\\d?)(?: hours?(?: (\\d\\d?) minutes?)?|:(\\d\\d)(?::00)?)");

    private final QueryBuilder queries;

    StatementBuilder(QueryBuilder queries) {
        this.queries = queries;
    }

    private Name name(NameContext context) {
        return queries.expressions().name(context);
    }

    @Override
    public Statement visitDataStatement(DataStatementContext context) {
        if (context.queryBody() != null) {
            return new Statement.Select(queries.with(context.ctes(), queries.body(context.queryBody())));
        }
        if (context.insertTarget() != null) {
            return insert(context.insertTarget(), queries.with(context.ctes(), queries.query(context.query())));
        }
        Relation from = queries.from(context.fromClause());
        List<Statement> branches = each(context.insertBranch(), branch -> {
            Query select = queries.select(branch.selectClause(), from, branch.lateralView(), branch.selectTail());
            return insert(
                    branch.insertTarget(),
                    queries.with(context.ctes(), queries.organize(select, branch.organization())));
        });
        return branches.size() == 1
                ? branches.get(0)
                : new Statement.MultiInsert(
                        only(Statement.Insert.class, branches), only(Statement.InsertDirectory.class, branches));
    }

    private static <T> List<T> only(Class<T> kind, List<Statement> statements) {
        return statements.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    private Statement insert(InsertTargetContext target, Query query) {
        if (target.DIRECTORY() != null) {
            return new TableClauses(queries, target.tableClause()).insertDirectory(target, query);
        }
        List<Statement.PartitionValue> partition = partition(target.partitionSpec());
        boolean ifNotExists = target.ifNotExists() != null;
        if (ifNotExists
                && (target.OVERWRITE() == null
                        || partition.isEmpty()
                        || partition.stream().anyMatch(part -> part.value() == null))) {
            throw Syntax.error(
                    Condition.INVALID_SQL_SYNTAX,
                    target.ifNotExists().start,
                    "IF NOT EXISTS needs INSERT OVERWRITE and a value for each partition column");
        }
        return new Statement.Insert(
                name(target.name()),
                target.OVERWRITE() != null,
                queries.properties(target.properties()),
                partition,
                ifNotExists,
                target.identifiers() == null
                        ? List.of()
                        : each(target.identifiers().identifier(), Syntax::simpleName),
                target.NAME() != null,
                query);
    }

    List<Statement.PartitionValue> partition(@Nullable PartitionSpecContext context) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        return context == null
                ? List.of()
                : each(context.partitionValue(), part -> {
                    Name column = Syntax.simpleName(part.identifier());
                    if (!seen.add(column.last())) {
                        throw Syntax.error(Condition.DUPLICATE_KEY, part.start, "PARTITION names " + column + " again");
                    }
                    if (part.DEFAULT() != null) {
                        throw Syntax.error(
                                Condition.DEFAULT_PLACEMENT_INVALID,
                                part.stop,
                                "A PARTITION clause cannot hold DEFAULT");
                    }
                    return new Statement.PartitionValue(
                            column, queries.expressions().optional(part.literal()));
                });
    }

    @Override
    public Statement visitUpdate(UpdateContext context) {
        return new RowChangeBuilder(queries).update(context);
    }

    @Override
    public Statement visitDelete(DeleteContext context) {
        return new RowChangeBuilder(queries).delete(context);
    }

    @Override
    public Statement visitMerge(MergeContext context) {
        return new RowChangeBuilder(queries).merge(context);
    }

    @Override
    public Statement visitOptimize(OptimizeContext context) {
        return new Statement.Optimize(
                name(context.name()), queries.expressions().optional(context.expression()));
    }

    @Override
    public Statement visitLoadData(LoadDataContext context) {
        return new Statement.LoadData(
                context.LOCAL() != null,
                Constants.string(context.string()),
                context.OVERWRITE() != null,
                name(context.name()),
                partition(context.partitionSpec()));
    }

    @Override
    public Statement visitCreateTable(CreateTableContext context) {
        Statement.CreateTable table = new TableClauses(queries, context.tableClause()).createTable(context);
        if (context.REPLACE() != null && table.ifNotExists()) {
            throw Syntax.error(
                    Condition.PARSE_SYNTAX_ERROR, context.ifNotExists().start, "IF NOT EXISTS cannot go with REPLACE");
        }
        return context.REPLACE() == null ? table : new Statement.ReplaceTable(table, context.CREATE() != null);
    }

    @Override
    public Statement visitCreateTableLike(CreateTableLikeContext context) {
        return new TableClauses(queries, context.tableClause()).createTableLike(context);
    }

    @Override
    public Statement visitCreateSourceView(CreateSourceViewContext context) {
        return new TableClauses(queries, List.of()).createSourceView(context);
    }

    @Override
    public Statement visitOnCatalog(OnCatalogContext context) {
        return new CatalogStatementBuilder(queries, this).visit(context.catalogStatement());
    }

    @Override
    public Statement visitDescribeDatabase(DescribeDatabaseContext context) {
        return new Statement.DescribeDatabase(name(context.name()), context.EXTENDED() != null);
    }

    @Override
    public Statement visitCreateView(CreateViewContext context) {
        return new TableClauses(queries, context.tableClause()).createView(context);
    }

    @Override
    public Statement visitDropTable(DropTableContext context) {
        return new Statement.DropTable(name(context.name()), context.ifExists() != null, context.PURGE() != null);
    }

    @Override
    public Statement visitDropView(DropViewContext context) {
        return new Statement.DropView(name(context.name()), context.ifExists() != null);
    }

    @Override
    public Statement visitTruncateTable(TruncateTableContext context) {
        return new Statement.TruncateTable(name(context.name()), partition(context.partitionSpec()));
    }

    @Override
    public Statement visitCreateDatabase(CreateDatabaseContext context) {
        Map<String, DatabaseClauseContext> clauses = TableClauses.byFirstWord(context.databaseClause());
        DatabaseClauseContext comment = clauses.get("COMMENT");
        DatabaseClauseContext location = clauses.get("LOCATION");
        DatabaseClauseContext with = clauses.get("WITH");
        return new Statement.CreateDatabase(
                name(context.name()),
                context.ifNotExists() != null,
                comment == null ? null : Constants.string(comment.string()),
                location == null ? null : Constants.string(location.string()),
                queries.properties(with == null ? null : with.properties()));
    }

    @Override
    public Statement visitDropDatabase(DropDatabaseContext context) {
        return new Statement.DropDatabase(name(context.name()), context.ifExists() != null, context.CASCADE() != null);
    }

    @Override
    public Statement visitUse(UseContext context) {
        return new Statement.Use(name(context.name()));
    }

    @Override
    public Statement visitShowDatabases(ShowDatabasesContext context) {
        return new Statement.ShowDatabases(optionalString(context.string()));
    }

    @Override
    public Statement visitShowTables(ShowTablesContext context) {
        return new Statement.ShowTables(
                context.name() == null ? null : name(context.name()), optionalString(context.string()));
    }

    @Override
    public Statement visitShowPartitions(ShowPartitionsContext context) {
        return new Statement.ShowPartitions(name(context.name()), partition(context.partitionSpec()));
    }

    @Override
    public Statement visitShowColumns(ShowColumnsContext context) {
        Name table = name(context.table);
        if (context.identifier() == null) {
            return new Statement.ShowColumns(table);
        }
        String database = Syntax.identifier(context.identifier());
        if (table.parts().size() > 1
                && !table.parts().get(table.parts().size() - 2).equalsIgnoreCase(database)) {
            throw Syntax.error(
                    Condition.INVALID_SQL_SYNTAX, context.stop, "SHOW COLUMNS names two different databases");
        }
        return new Statement.ShowColumns(new Name(List.of(database, table.last()), table.position()));
    }

    @Override
    public Statement visitShowFunctions(ShowFunctionsContext context) {
        return new Statement.ShowFunctions(
                context.USER() != null,
                context.identifier() != null
                        ? Syntax.identifier(context.identifier())
                        : optionalString(context.string()));
    }

    @Override
    public Statement visitDescribeFunction(DescribeFunctionContext context) {
        String name = context.string() != null
                ? Constants.string(context.string())
                : Syntax.unquote(context.function.getText());
        return new Statement.DescribeFunction(name, context.EXTENDED() != null);
    }

    @Override
    public Statement visitDescribeHistory(DescribeHistoryContext context) {
        return new Statement.DescribeHistory(name(context.name()));
    }

    @Override
    public Statement visitDescribeQuery(DescribeQueryContext context) {
        return new Statement.DescribeQuery(queries.query(context.query()));
    }

    @Override
    public Statement visitDescribeTable(DescribeTableContext context) {
        boolean extended = context.EXTENDED() != null || context.FORMATTED() != null;
        if (context.name(1) == null) {
            return new Statement.DescribeTable(name(context.name(0)), extended, partition(context.partitionSpec()));
        }
        if (context.partitionSpec() != null) {
            throw Syntax.unsupported(context.start, "DESCRIBE of a column in one partition");
        }
        return new Statement.DescribeColumn(name(context.name(0)), extended, name(context.name(1)));
    }

    @Override
    public Statement visitSetTimeZone(SetTimeZoneContext context) {
        if (context.interval() == null) {
            return new Statement.SetTimeZone(optionalString(context.string()));
        }
        Matcher offset =
                ZONE_OFFSET.matcher(Constants.interval(context.interval()).text());
        if (!offset.matches()) {
            throw Syntax.error(
                    Condition.INVALID_INTERVAL_FORMAT,
                    context.interval().start,
                    "A time zone's offset must be in hours and minutes");
        }
        String minutes = Objects.requireNonNullElse(offset.group(3), Objects.requireNonNullElse(offset.group(4), "0"));
        return new Statement.SetTimeZone(String.format(
                Locale.ROOT,
                "%s%02d:%02d",
                offset.group(1).equals("-") ? "-" : "+",
                Integer.parseInt(offset.group(2)),
                Integer.parseInt(minutes)));
    }

    @Override
    public Statement visitSetting(SettingContext context) {
        if (context.rawText() == null) {
            return context.SET() != null ? new Statement.SetSetting(null, null) : new Statement.Reset(null);
        }
        String text = Syntax.source(context.rawText());
        int equals = context.SET() == null ? -1 : text.indexOf('=');
        String key = (equals < 0 ? text : text.substring(0, equals)).strip();
        if (key.isEmpty() || (!key.startsWith("`") && key.chars().anyMatch(Character::isWhitespace))) {
            throw Syntax.error(
                    Condition.INVALID_SQL_SYNTAX,
                    context.start,
                    "Expected SET, SET key, SET key=value, RESET or RESET key");
        }
        if (context.SET() == null) {
            return new Statement.Reset(Syntax.unquote(key));
        }
        return new Statement.SetSetting(
                key.equals("-v") ? null : Syntax.unquote(key),
                equals < 0 ? null : Syntax.unquote(text.substring(equals + 1).strip()));
    }

    @Override
    public Statement visitRefreshTable(RefreshTableContext context) {
        return new Statement.RefreshTable(name(context.name()));
    }

    @Override
    public Statement visitExplain(ExplainContext context) {
        if (context.COST() != null || context.CODEGEN() != null) {
            throw Syntax.unsupported(context.style, "EXPLAIN " + Syntax.upper(context.style));
        }
        if (context.statement() instanceof ExplainContext) {
            throw Syntax.unsupported(context.start, "EXPLAIN of EXPLAIN");
        }
        return new Statement.Explain(
                context.style == null
                        ? Statement.ExplainMode.SIMPLE
                        : Statement.ExplainMode.valueOf(Syntax.upper(context.style)),
                visit(context.statement()));
    }

    @Override
    public Statement visitUndropTable(UndropTableContext context) {
        return new Statement.UndropTable(name(context.name()));
    }

    @Override
    public Statement visitRestore(RestoreContext context) {
        return new Statement.Restore(name(context.name()), Constants.integer(context.stop, Long.MAX_VALUE));
    }

    @Override
    public Statement visitVacuum(VacuumContext context) {
        if (context.hours == null) {
            return new Statement.Vacuum(name(context.name()), null);
        }
        if (!context.hours.getText().matches("\\d{0,7}(\\.\\d*)?")) {
            throw Syntax.error(
                    Condition.INVALID_NUMERIC_LITERAL_RANGE,
                    context.hours,
                    "RETAIN takes a plain number below ten million");
        }
        double millis = Double.parseDouble(context.hours.getText())
                * Duration.ofHours(1).toMillis();
        return new Statement.Vacuum(name(context.name()), Duration.ofMillis((long) millis));
    }
}
