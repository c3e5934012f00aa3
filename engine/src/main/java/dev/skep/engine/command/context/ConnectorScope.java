package dev.skep.engine.command.context;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.connector.StatementScope;
import dev.skep.connector.TableTransaction;
import dev.skep.engine.command.transaction.SessionTransaction;
import dev.skep.engine.exec.Execution;
import dev.skep.engine.sql.parser.SqlParser;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;

/** What a connector sees of a statement. */
record ConnectorScope(ZoneId zone, Execution execution, SessionTransaction session) implements StatementScope {
    @Override
    public void checkRunning() {
        execution.checkRunning();
    }

    @Override
    public void onEnd(Runnable cleanUp) {
        execution.onClose(cleanUp);
    }

    @Override
    public <T extends TableTransaction> T transaction(Object key, Class<T> type, Supplier<T> begin) {
        return session.ofConnector(key, type, begin);
    }

    @Override
    public List<Field> parseColumns(String text) {
        return ((DataType.StructType) SqlParser.parseDataType("struct<" + text + ">")).fields();
    }
}
