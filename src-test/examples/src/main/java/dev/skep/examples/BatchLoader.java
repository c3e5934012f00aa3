package dev.skep.examples;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;

/** Loads events from several threads under HikariCP. Each call is one transaction, with one file for each day. */
public final class BatchLoader implements AutoCloseable {
    private static final int BATCH_ROWS = 10_000;

    private final HikariDataSource pool = new HikariDataSource();

    public record Event(long id, String kind, LocalDate day) {}

    public BatchLoader(String url) throws SQLException {
        pool.setJdbcUrl(url);
        pool.setAutoCommit(false);
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "CREATE TABLE IF NOT EXISTS events (id BIGINT, kind STRING) PARTITIONED BY (day DATE) STORED AS PARQUET");
        }
    }

    /** If it fails, the pool rolls the connection back, and none of the events show. */
    public void load(Iterable<Event> events) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO events VALUES (?, ?, ?)")) {
            int rows = 0;
            for (Event event : events) {
                insert.setLong(1, event.id());
                insert.setString(2, event.kind());
                insert.setObject(3, event.day());
                insert.addBatch();
                if (++rows % BATCH_ROWS == 0) {
                    insert.executeBatch();
                }
            }
            insert.executeBatch();
            connection.commit();
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
