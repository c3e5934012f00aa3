package dev.skep.engine.command.context;

import dev.skep.connector.Field;
import dev.skep.engine.vector.BatchStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that has been analysed and planned. */
public interface Command {
    /** Rows, or else a count of the rows that were written. */
    record Output(@Nullable BatchStream rows, long count) {
        public static final Output DONE = new Output(null, 0);
    }

    /** Empty unless the statement returns rows. */
    default List<Field> columns() {
        return List.of();
    }

    /** For EXPLAIN. */
    default List<PlannedQuery> queries() {
        return List.of();
    }

    Output run();

    static Command of(Runnable action) {
        return () -> {
            action.run();
            return Output.DONE;
        };
    }
}
