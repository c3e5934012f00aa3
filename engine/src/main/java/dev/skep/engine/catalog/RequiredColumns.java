package dev.skep.engine.catalog;

import dev.skep.connector.DataType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Vector;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table's NOT NULL columns. */
public final class RequiredColumns {
    private final TableDefinition table;
    private final int[] positions;

    public RequiredColumns(TableDefinition table) {
        this.table = table;
        positions = IntStream.range(0, table.columns().size())
                .filter(i -> table.columns().get(i).refusesNull())
                .toArray();
    }

    public boolean isEmpty() {
        return positions.length == 0;
    }

    /** The batch has the table's columns, or its first ones, in order. */
    public void check(Batch rows) {
        for (int position : positions) {
            for (int row = 0; position < rows.columns().size() && row < rows.size(); row++) {
                if (rows.column(position).isNull(row) || readsAsNull(rows.column(position), position, row)) {
                    throw violation(position);
                }
            }
        }
    }

    /** For the values of a PARTITION clause. */
    public void check(Map<String, @Nullable Object> partition) {
        for (int position : positions) {
            String name = table.columns().get(position).name();
            if (partition.containsKey(name) && partition.get(name) == null) {
                throw violation(position);
            }
        }
    }

    /** The empty string shares NULL's directory. */
    private boolean readsAsNull(Vector values, int position, int row) {
        return position >= table.columns().size() - table.partitionColumnCount()
                && values.type().equals(DataType.STRING)
                && "".equals(values.getObject(row));
    }

    private SkepException violation(int position) {
        return Condition.NOT_NULL_CONSTRAINT_VIOLATION.error("The column `"
                + table.columns().get(position).name() + "` of " + table.name()
                + " is NOT NULL, and a row has no value for it. Nothing was changed.");
    }
}
