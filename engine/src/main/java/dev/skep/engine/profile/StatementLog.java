package dev.skep.engine.profile;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** An engine's running and recent statements. An engine has one only when somebody watches, as a server does. */
public final class StatementLog {
    /** Queries, writes and failures each have this many places, so that a flood of one leaves the others. */
    public static final int MOST_OF_A_KIND = 100;

    private final AtomicLong lastId = new AtomicLong();
    private final Map<Long, StatementRecord> running = new LinkedHashMap<>();
    private final Deque<StatementRecord> queries = new ArrayDeque<>();
    private final Deque<StatementRecord> writes = new ArrayDeque<>();
    private final Deque<StatementRecord> failures = new ArrayDeque<>();
    private final StatementTotals totals = new StatementTotals();

    public StatementRecord begin(String user, String sql, boolean returnsRows) {
        StatementRecord statement = new StatementRecord(lastId.incrementAndGet(), user, sql, returnsRows);
        synchronized (this) {
            running.put(statement.id(), statement);
        }
        return statement;
    }

    public void succeed(StatementRecord statement, long rows) {
        retire(statement, statement.succeed(rows), statement.returnsRows() ? queries : writes);
    }

    /** {@code sql} is the whole statement, any secret of which the failure may quote. */
    public void fail(StatementRecord statement, Throwable failure, String sql) {
        retire(statement, statement.fail(failure, sql), failures);
    }

    /** The oldest first. */
    public synchronized List<StatementRecord> running(String user) {
        return running.values().stream()
                .filter(statement -> statement.user().equals(user))
                .toList();
    }

    /** Of all users. */
    public synchronized int runningCount() {
        return running.size();
    }

    /** The newest first. */
    public synchronized List<StatementRecord> recent(String user) {
        return Stream.of(queries, writes, failures)
                .flatMap(Deque::stream)
                .filter(statement -> statement.user().equals(user))
                .sorted(Comparator.comparingLong(StatementRecord::id).reversed())
                .toList();
    }

    public synchronized Optional<StatementRecord> find(String user, long id) {
        return Stream.concat(running(user).stream(), recent(user).stream())
                .filter(statement -> statement.id() == id)
                .findFirst();
    }

    public StatementTotals.Sums totals() {
        return totals.sums();
    }

    private synchronized void retire(
            StatementRecord statement, StatementRecord.Standing end, Deque<StatementRecord> kind) {
        running.remove(statement.id());
        totals.add(end, statement.returnsRows());
        if (kind.size() == MOST_OF_A_KIND) {
            kind.removeFirst();
        }
        kind.addLast(statement);
    }
}
