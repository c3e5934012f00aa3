package dev.skep.engine.command.spark;

import dev.skep.connector.BatchWrite;
import dev.skep.connector.CommitMessage;
import dev.skep.connector.ConnectorException;
import dev.skep.connector.WriteRequest;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.command.context.InsertClause;
import dev.skep.engine.command.context.PlannedQuery;
import dev.skep.engine.command.context.SessionState;
import dev.skep.engine.command.context.StatementContext;
import dev.skep.engine.commit.OutsideReads;
import dev.skep.engine.config.RunOn;
import dev.skep.engine.config.Setting;
import dev.skep.engine.config.SparkAddress;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.exec.ScanFilters;
import dev.skep.engine.hive.table.HiveTable;
import dev.skep.engine.hive.write.StagedElsewhere;
import dev.skep.engine.profile.Phase;
import dev.skep.engine.sql.Name;
import java.util.List;
import java.util.OptionalLong;
import java.util.ServiceLoader;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/** One write whose query runs on Spark. Spark fills a directory in staging, and the table's own write takes it over. */
public record SparkHandover(
        SparkAddress address,
        HiveTable table,
        WriteRequest request,
        InsertClause clause,
        PlannedQuery query,
        StatementContext context) {

    /** Returns the number of rows, or nothing if the statement is to run here after all. */
    public OptionalLong run(IntConsumer checkPartitionCount) {
        SparkClient client = client();

        BatchWrite write = table.newWrite(request);
        StagedElsewhere staged = new StagedElsewhere(table.definition(), context.hive());
        boolean kept = false;
        try {
            OutsideReads reads = beginReads();
            OptionalLong rows = context.profile().timed(Phase.WRITE_TASKS, () -> fill(staged, client));
            if (rows.isPresent()) {
                reads.requireUnchanged();
                context.profile().time(Phase.JOB_COMMIT, () -> {
                    CommitMessage files = staged.collect(rows.getAsLong(), checkPartitionCount);
                    context.cancellation().check();
                    write.commit(List.of(files));
                });
                kept = true;
            }
            return rows;
        } finally {
            if (!kept) {
                ScratchTable.quietly(staged::discard);
                ScratchTable.quietly(() -> write.abort(List.of()));
            }
        }
    }

    private OutsideReads beginReads() {
        OutsideReads reads = new OutsideReads(context.tables());
        SparkPlacement.scans(query.optimised()).forEach(scan -> {
            if (scan.table() instanceof HiveTable source) {
                reads.begin(
                        source.definition(),
                        source.noteRead(ScanFilters.of(scan.hints())),
                        context.transaction().commitContext());
            }
        });
        return reads;
    }

    private OptionalLong fill(StagedElsewhere staged, SparkClient client) {
        TableDefinition target = table.definition();
        SparkSettings settings = new SparkSettings(context.session(), target, table.options(request.options()));
        try (ScratchTable scratch = new ScratchTable(target, request.options(), staged.directory(), context.tables());
                SparkClient.Session spark =
                        client.open(address, context.session().rights().user(), context.cancellation())) {
            spark.suggest(settings.tuning());
            spark.set(settings.binding());
            spark.execute("USE " + SessionState.CATALOG + "."
                    + Name.quote(context.session().database()));
            SparkPlacement.scans(query.analysed())
                    .flatMap(scan -> scan.table() instanceof HiveTable source
                            ? Stream.of(source.definition().name())
                            : Stream.empty())
                    .distinct()
                    .forEach(source -> spark.execute("REFRESH TABLE " + SparkSql.name(source)));
            try {
                spark.execute(new SparkSql(context).insert(clause, scratch.table(), request.staticPartition()));
            } catch (ConnectorException e) {
                if (!runsHereInstead(e)) {
                    throw e;
                }
                return OptionalLong.empty();
            }
            // Spark's INSERT returns no count.
            return OptionalLong.of(spark.number(
                    "SELECT count(*) AS n FROM " + SparkSql.name(scratch.table().name())));
        }
    }

    /** Skep has accepted the statement, so an error of syntax or names means that the cluster's Spark lacks something. */
    private boolean runsHereInstead(ConnectorException error) {
        boolean lacking = !(error instanceof SkepException) && error.sqlState().matches("(?!42501)(42|0A).*");
        if (!lacking || context.session().settings().get(Setting.RUN_ON) != RunOn.AUTO) {
            return false;
        }
        context.warnings()
                .add(Condition.RAN_HERE, "The statement ran here, since Spark refused it: " + error.getMessage(), 1);
        return true;
    }

    private SparkClient client() {
        return ServiceLoader.load(SparkClient.class, SparkClient.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> Condition.MISSING_LIBRARY.error("To reach " + address
                        + ", use skep-driver-full.jar, add the Maven artifact dev.skep:skep-spark-connect,"
                        + " or run ./skep add spark-connect."));
    }
}
