package dev.skep.engine.command;

import dev.skep.connector.BatchWrite;
import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.connector.Table;
import dev.skep.connector.WriteRequest;
import dev.skep.engine.catalog.RequiredColumns;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.config.RunOn;
import dev.skep.engine.config.SessionSettings;
import dev.skep.engine.config.Setting;
import dev.skep.engine.error.Condition;
import dev.skep.engine.exec.Execution;
import dev.skep.engine.exec.PhysicalPlan;
import dev.skep.engine.exec.exchange.Splitting;
import dev.skep.engine.exec.write.CheckedPlan;
import dev.skep.engine.exec.write.CountedPlan;
import dev.skep.engine.exec.write.WriteInput;
import dev.skep.engine.exec.write.WriteJob;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.hive.BucketScheme;
import dev.skep.engine.hive.HiveTable;
import dev.skep.engine.hive.Rewrite;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.profile.Phase;
import dev.skep.engine.vector.Batch;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A query's rows on their way into one table: through a write job, or into the transaction's buffer. */
final class TableWrite {
    private final TableDefinition definition;
    private final Table table;
    private final WriteRequest request;
    private final PlannedQuery query;
    private final StatementContext context;
    private final boolean buffered;
    private final @Nullable SparkHandover handover;

    /** For a write that always runs here. */
    TableWrite(
            TableDefinition definition,
            Table table,
            WriteRequest request,
            Plan rows,
            boolean mayBuffer,
            StatementContext context) {
        this(definition, table, request, rows, mayBuffer, null, context);
    }

    /** Only a statement's one write may be buffered, since a buffer cannot give rows back if a later write fails. */
    TableWrite(
            TableDefinition definition,
            Table table,
            WriteRequest request,
            Plan rows,
            boolean mayBuffer,
            @Nullable InsertClause clause,
            StatementContext context) {
        this.definition = definition;
        this.table = table;
        this.request = request;
        this.context = context;
        PlannedQuery planned = PlannedQuery.of(rows, describe(definition, request), context.profile());
        SessionSettings settings = context.session().settings();
        if (clause == null
                || (settings.get(Setting.RUN_ON) == RunOn.EMBEDDED
                        && settings.get(Setting.SPARK).isEmpty())) {
            query = planned;
            handover = null;
        } else {
            SparkPlacement.Choice choice = new SparkPlacement(definition, request, clause, planned, context).choose();
            query = planned.noting(choice.note());
            handover = choice.handover();
        }
        buffered = mayBuffer
                && handover == null
                && context.session().transaction().spansStatements()
                && table instanceof HiveTable
                && request.mode() == WriteRequest.Mode.APPEND
                && request.options().isEmpty()
                && !query.isShaped();
        if (!buffered) {
            context.writesDirectly(definition);
        }
    }

    static List<DataType> rowTypes(TableDefinition table) {
        return table.columns().stream()
                .map(column -> Coercion.unbounded(column.type()))
                .toList();
    }

    static Splitting splitting(HiveTable table, Map<String, String> writeOptions) {
        return new Splitting(
                Setting.TARGET_FILE_SIZE.fromOptions(table.options(writeOptions)),
                table.joiner(writeOptions).isPresent());
    }

    PlannedQuery query() {
        return query;
    }

    /** Returns the number of rows. */
    long run() {
        return run(null, false);
    }

    /** For a table that the statement creates. */
    long runFirst() {
        return run(null, true);
    }

    /** For rows that take the place of some of a Hive table's files. */
    void run(Rewrite rewrite) {
        run(rewrite, false);
    }

    private long run(@Nullable Rewrite rewrite, boolean first) {
        SessionTransaction transaction = context.session().transaction();
        Execution execution = context.execution();
        transaction.checkWrite(!(table instanceof HiveTable), definition.name());
        if (table instanceof HiveTable files
                && request.mode() == WriteRequest.Mode.CREATE_PARTITION
                && files.hasPartition(request.staticPartition())) {
            return 0;
        }
        if (handover != null) {
            OptionalLong rows = handover.run((HiveTable) table, this::checkPartitionCount);
            if (rows.isPresent()) {
                return rows.getAsLong();
            }
        }
        RequiredColumns required = new RequiredColumns(definition);
        // A rewrite checks the rows that it changes, and copies the others as they are.
        PhysicalPlan counted = new CountedPlan(
                required.isEmpty() || rewrite != null
                        ? query.physical()
                        : new CheckedPlan(query.physical(), required::check),
                context.profile());
        if (buffered) {
            long rows = context.profile()
                    .timed(
                            Phase.RUN_QUERY,
                            () -> transaction
                                    .buffer(definition, execution.memory())
                                    .addAll(counted.start(execution), this::checkPartitions, execution));
            if (rows == 0) {
                ((HiveTable) table).appendNothing(request.staticPartition());
            }
            return rows;
        }
        WriteInput input = new WriteInput(
                counted,
                rowTypes(definition),
                BucketScheme.of(definition),
                query.isShaped(),
                table instanceof HiveTable files
                        ? splitting(files, request.options())
                        : new Splitting(context.session().settings().get(Setting.TARGET_FILE_SIZE), false),
                this::checkPartitions);
        BatchWrite write = table instanceof HiveTable files
                ? files.newWrite(request, rewrite, query.isShaped())
                : first ? table.newFirstWrite(request) : table.newWrite(request);
        long rows = new WriteJob(definition.name().toString(), write, execution, context.profile())
                .run(() -> input.start(write.groupingColumns(), execution));
        if (!(table instanceof HiveTable)) {
            transaction.noteConnectorWrite();
        }
        return rows;
    }

    private void checkPartitionCount(int count) {
        long most = context.session().settings().get(Setting.MAX_PARTITIONS);
        if (count > most) {
            throw Condition.TOO_MANY_PARTITIONS.error("The statement would write more than " + most + " partitions of "
                    + definition.name() + ", by " + Field.names(definition.partitionFields())
                    + ". Check that the query's "
                    + "last columns are the partition values, or raise " + Setting.MAX_PARTITIONS.key() + ".");
        }
    }

    private void checkPartitions(Batch newValues, int count) {
        checkPartitionCount(count);
        if (table instanceof HiveTable files) {
            List<String> unused = files.partitionScheme().names(newValues);
        }
    }

    private static String describe(TableDefinition table, WriteRequest request) {
        String node = switch (request.mode()) {
            case APPEND -> "AppendData";
            case OVERWRITE -> "OverwritePartitions (all that match)";
            case OVERWRITE_WRITTEN_PARTITIONS -> "OverwritePartitions (those written)";
            case CREATE_PARTITION -> "OverwritePartitions (if not exists)";
        };
        List<String> partitions = Field.names(table.partitionFields()).stream()
                .map(name -> request.staticPartition().containsKey(name)
                        ? name + "=" + request.staticPartition().get(name)
                        : name)
                .toList();
        return node + " " + table.name() + " using " + table.provider()
                + (partitions.isEmpty() ? "" : ", partitioned by " + partitions);
    }
}
