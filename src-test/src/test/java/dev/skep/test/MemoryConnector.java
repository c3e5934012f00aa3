package dev.skep.test;

import dev.skep.connector.Connector;
import dev.skep.connector.StatementScope;
import dev.skep.connector.Table;
import dev.skep.connector.TableDescription;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** {@code USING memory}: all of a warehouse's tables can be committed together. */
public final class MemoryConnector implements Connector {
    static final Queue<String> CALLS = new ConcurrentLinkedQueue<>();

    private final Map<String, List<List<Object>>> tables = new ConcurrentHashMap<>();

    @Override
    public String name() {
        return "memory";
    }

    @Override
    public Table open(TableDescription description) {
        return new MemoryTable(description, new MemoryTransaction(tables));
    }

    @Override
    public Table open(TableDescription description, StatementScope scope) {
        return new MemoryTable(
                description, scope.transaction(this, MemoryTransaction.class, () -> new MemoryTransaction(tables)));
    }
}
