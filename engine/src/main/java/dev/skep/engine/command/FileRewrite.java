package dev.skep.engine.command;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.connector.Scan;
import dev.skep.connector.ScanRequest;
import dev.skep.connector.Split;
import dev.skep.connector.Table;
import dev.skep.connector.WriteRequest;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.config.Setting;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.Warnings;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.format.CopiedFile;
import dev.skep.engine.hive.HiveTable;
import dev.skep.engine.hive.Rewrite;
import dev.skep.engine.hive.TableFile;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.vector.BatchStream;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes rows in the place of some of a table's files, as UPDATE, DELETE, MERGE and OPTIMIZE do. */
final class FileRewrite {
    private final TableDefinition definition;
    private final String operation;
    private final StatementContext context;
    private final Warnings lostValues = new Warnings();
    private final HiveTable oldFiles;

    FileRewrite(TableDefinition definition, String operation, StatementContext context) {
        this.definition = definition;
        this.operation = operation;
        this.context = context;
        Relations.requireFiles(context.relations().forWriting(definition), operation);
        context.writesDirectly(definition);
        oldFiles = new HiveTable(definition, context.hive().reportingTo(lostValues), CopiedFile.options(spareColumns()))
                .forReading();
    }

    /** Those whose values were given up by DROP COLUMN, and those that the directories' names hold anyway. */
    private List<String> spareColumns() {
        return Stream.concat(
                        ColumnAlterations.droppedColumns(definition),
                        Field.names(definition.partitionFields()).stream())
                .toList();
    }

    /** The table to copy rows from. What its format reads as NULL, or drops, fails the statement. */
    HiveTable oldFiles() {
        return oldFiles;
    }

    ScanRequest allColumns(int parallelism) {
        List<DataType> types = TableWrite.rowTypes(definition);
        return new ScanRequest(
                IntStream.range(0, types.size())
                        .mapToObj(i -> new Field(definition.columns().get(i).name(), types.get(i)))
                        .toList(),
                List.of(),
                parallelism);
    }

    long targetFileSize() {
        return Setting.TARGET_FILE_SIZE.fromOptions(oldFiles.options(Map.of()));
    }

    /**
     * @param apart whether each split must give files of its own
     * @param count the rows that the table's history shows as changed
     */
    void replace(Collection<TableFile> files, List<Split> rows, boolean apart, long count) {
        Plan plan = scanOf(rows);

        new TableWrite(
                        definition,
                        context.relations().open(definition, Map.of()),
                        new WriteRequest(WriteRequest.Mode.APPEND, Map.of(), Map.of()),
                        apart ? new Plan.Repartition(plan, List.of(), rows.size(), true) : plan,
                        false,
                        context)
                .run(new Rewrite(operation, List.copyOf(files), count));
        if (!lostValues.list().isEmpty()) {
            throw Condition.MALFORMED_RECORD_IN_PARSING.error(
                    operation + " would lose values that it cannot read, and changed nothing. "
                            + lostValues.list().get(0).detail()
                            + " Mend the file or, to give those values up, overwrite " + definition.name()
                            + " with its own rows.");
        }
    }

    /** One split that reads several in turn. */
    static Split chain(List<Split> splits) {
        return builder -> BatchStream.concat(splits.stream()
                .<Supplier<BatchStream>>map(split -> () -> (BatchStream) split.open(builder))
                .toList());
    }

    private Plan scanOf(List<Split> rows) {
        List<Field> fields = allColumns(1).columns();
        Table source = new Table() {
            @Override
            public List<Field> columns() {
                return fields;
            }

            @Override
            public Scan newScan(ScanRequest request) {
                return () -> rows;
            }
        };
        return new Plan.TableScan(
                definition.name().toString(),
                source,
                IntStream.range(0, fields.size())
                        .mapToObj(i -> new ColumnRef(
                                i, fields.get(i).name(), fields.get(i).type()))
                        .toList(),
                List.of());
    }
}
