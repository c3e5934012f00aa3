package dev.skep.test;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** A JDBC connection whose results are text. */
class Database implements AutoCloseable {
    final Connection connection;

    Database(Connection connection) {
        this.connection = connection;
    }

    /** An in-memory DuckDB that fetches no extension. */
    static Database duckDb() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        return new Database(DriverManager.getConnection("jdbc:duckdb:", settings));
    }

    /** Runs a statement to its end, and returns its rows, if any, with null for NULL. */
    List<List<String>> run(String sql) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
                ResultSet result = statement.getResultSet();
                int width = result.getMetaData().getColumnCount();
                while (result.next()) {
                    List<String> row = new ArrayList<>();
                    for (int column = 1; column <= width; column++) {
                        row.add(result.getString(column));
                    }
                    rows.add(row);
                }
            }
        }
        return rows;
    }

    /** The rows that one query has more often than the other. */
    List<List<String>> difference(String left, String right) throws SQLException {
        return run("((%1$s) EXCEPT ALL (%2$s)) UNION ALL ((%2$s) EXCEPT ALL (%1$s))".formatted(left, right));
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
