package dev.skep.engine.jdbcsource;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Where a write's rows wait: beside the target, with its columns, and with the task and attempt of each row. */
final class StagingTable {
    static final String TASK = "skep_task";
    static final String ATTEMPT = "skep_attempt";

    private final Database database;
    private final String name;
    private final List<SourceColumn> columns;

    /** The table is dropped when the statement ends, however it ends. */
    StagingTable(Database database, Target target) {
        this.database = database;
        StagingName own = StagingName.random();
        name = target.table().qualifier() + own.text();
        try {
            Link lease = database.connect();
            database.scope().onEnd(lease::close);
            sweep(lease);
            // The lease comes first, so that no sweep ever sees the table without it.
            boolean held = database.dialect().holdStaging(lease, own);
            lease.unwatch();
            if (!held) {
                lease.close();
            }
        } catch (SQLException e) {
            throw database.failure("write", e);
        }
        String shape = target.declarations() == null
                ? " AS SELECT %s, 0 AS %s, 0 AS %s FROM %s WHERE 1 = 0"
                        .formatted(target.columns(), TASK, ATTEMPT, target.table())
                : " (%s, %s integer, %s integer)".formatted(target.declarations(), TASK, ATTEMPT);
        columns = database.call("make a staging table for", link -> {
            link.update(database.dialect().createStaging() + name + shape);
            database.scope().onEnd(() -> drop(database, name));
            link.connection().commit();
            return SourceColumn.describe(link, "SELECT " + target.columns() + " FROM " + name);
        });
    }

    String name() {
        return name;
    }

    List<SourceColumn> columns() {
        return columns;
    }

    /** Works also after a cancellation. A failure is only logged: it changes nothing about the write's outcome. */
    static void drop(Database database, String table) {
        long deadline = System.nanoTime() + Duration.ofSeconds(5).toNanos();
        Runnable checkTime = () -> {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("It took too long.");
            }
        };
        try (Link link = new Link(database, checkTime)) {
            link.update("DROP TABLE " + table);
            link.connection().commit();
        } catch (SQLException | RuntimeException e) {
            LoggerFactory.getLogger(StagingTable.class)
                    .warn("Could not drop {}: {}", table, database.login().hiddenIn(e.getMessage()));
        }
    }

    private void sweep(Link link) throws SQLException {
        database.dialect().abandonedStaging(link).forEach(table -> drop(database, table));
        link.connection().rollback();
    }
}
