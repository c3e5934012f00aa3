package dev.skep.engine.analysis;

import dev.skep.connector.Table;
import dev.skep.engine.analysis.context.AnalysisContext;
import dev.skep.engine.analysis.context.ResolvedTable;
import dev.skep.engine.catalog.ColumnDefinition;
import dev.skep.engine.config.StoreAssignmentPolicy;
import dev.skep.engine.error.Cancellation;
import dev.skep.engine.error.Condition;
import dev.skep.engine.exec.Execution;
import dev.skep.engine.exec.ResultStream;
import dev.skep.engine.exec.TaskPool;
import dev.skep.engine.exec.planner.PhysicalPlanner;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.function.EvalMode;
import dev.skep.engine.function.FunctionCatalog;
import dev.skep.engine.function.FunctionContext;
import dev.skep.engine.function.builtin.BuiltInFunctions;
import dev.skep.engine.memory.MemoryBudget;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.sql.Name;
import dev.skep.engine.sql.Statement;
import dev.skep.engine.sql.parser.SqlParser;
import dev.skep.engine.vector.Batch;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** A few tables that have columns and no rows, and a way to run plans that read none of them. */
public record SampleCatalog(
        StoreAssignmentPolicy storeAssignmentPolicy, List<Literal> parameters, FunctionCatalog functions, EvalMode mode)
        implements AnalysisContext {
    public static final SampleCatalog ANSI = new SampleCatalog(StoreAssignmentPolicy.ANSI, List.of());

    private static final Map<String, String> TABLES = Map.of(
            "t",
            "a INT, b STRING, c CHAR(3), s STRUCT<x:INT,y:INT>",
            "p",
            "id INT, note VARCHAR(4) DEFAULT 'new', day DATE, h INT",
            "nested",
            "s STRUCT<x:INT,y:INT>",
            "collections",
            "a ARRAY<STRUCT<x:INT,y:INT>>, m MAP<INT,STRUCT<x:INT,y:INT>>");

    public SampleCatalog(StoreAssignmentPolicy storeAssignmentPolicy, List<Literal> parameters) {
        this(storeAssignmentPolicy, parameters, BuiltInFunctions.CATALOG, EvalMode.ANSI);
    }

    @Override
    public ResolvedTable resolve(Name name, Map<String, String> options) {
        Statement.CreateTable create =
                (Statement.CreateTable) SqlParser.parse("CREATE TABLE t (" + TABLES.get(name.last()) + ")")
                        .statement();
        List<ColumnDefinition> columns = create.columns().stream()
                .map(column -> new ColumnDefinition(column.name(), column.type(), null, column.defaultSql()))
                .toList();
        return new ResolvedTable(
                name.last(),
                List.of("db", name.last()),
                () -> columns.stream().map(ColumnDefinition::toField).toList(),
                columns,
                name.is("p") ? List.of("day", "h") : List.of());
    }

    @Override
    public Table readFiles(String path, Map<String, String> options) {
        throw Condition.PATH_NOT_FOUND.error(path);
    }

    @Override
    public FunctionContext functionContext() {
        return new FunctionContext(ZoneOffset.UTC, Instant.EPOCH, "db", "user").inMode(mode);
    }

    public Plan analyze(String sql) {
        Statement statement = SqlParser.parse(sql).statement();
        return statement instanceof Statement.Insert insert
                ? new Analyzer(this)
                        .insert(insert, resolve(insert.table(), Map.of()))
                        .rows()
                : new Analyzer(this).query(((Statement.Select) statement).query());
    }

    /** Rows with "; " between them, and values with a space. */
    public static String run(Plan plan) {
        StringJoiner rows = new StringJoiner("; ");
        try (TaskPool pool = new TaskPool(1);
                ResultStream result = new ResultStream(
                        PhysicalPlanner.plan(plan),
                        new Execution(pool, new MemoryBudget(1 << 28), Cancellation.withoutTimeout()))) {
            for (Batch batch = result.next(); batch != null; batch = result.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    rows.add(batch.row(row).stream().map(String::valueOf).collect(Collectors.joining(" ")));
                }
            }
        }
        return rows.toString();
    }
}
