package dev.skep.test;

import dev.skep.connector.ConnectorException;
import dev.skep.connector.TableTransaction;
import dev.skep.connector.TableTransaction.Outcome;
import java.sql.Savepoint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The tables that one session has written and not yet committed, laid over those that all sessions see. */
final class MemoryTransaction implements TableTransaction {
    private final Map<String, List<List<Object>>> committed;
    private Map<String, List<List<Object>>> written = new HashMap<>();

    MemoryTransaction(Map<String, List<List<Object>>> committed) {
        this.committed = committed;
    }

    List<List<Object>> rows(String table) {
        return written.getOrDefault(table, committed.getOrDefault(table, List.of()));
    }

    void put(String table, List<List<Object>> rows) {
        written.put(table, rows);
    }

    @Override
    public boolean isEmpty() {
        return written.isEmpty();
    }

    @Override
    public Savepoint savepoint() {
        Map<String, List<List<Object>>> before = Map.copyOf(written);
        return () -> written = new HashMap<>(before);
    }

    @Override
    public Outcome commit(CommitRequest request) {
        if (written.containsKey("default.refusing")) {
            throw new ConnectorException("CONCURRENT_WRITE", "40001", "The table refuses every commit.", null);
        }
        committed.putAll(written);
        return isEmpty() ? Outcome.UNCHANGED : Outcome.COMMITTED;
    }

    @Override
    public void rollback() {
        written.clear();
    }
}
