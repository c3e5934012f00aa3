package dev.skep.engine.command;

import dev.skep.connector.Field;
import dev.skep.engine.command.context.Command;
import dev.skep.engine.command.context.PlannedQuery;
import dev.skep.engine.exec.Execution;
import dev.skep.engine.exec.ResultStream;
import java.util.List;

/** A query, whose rows are computed as they are fetched. */
record QueryCommand(PlannedQuery query, Execution execution) implements Command {
    @Override
    public List<Field> columns() {
        return PlannedQuery.columnsOf(query.analysed());
    }

    @Override
    public List<PlannedQuery> queries() {
        return List.of(query);
    }

    @Override
    public Output run() {
        return new Output(new ResultStream(query.physical(), execution), 0);
    }
}
