package dev.skep.jdbc;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A connection to a new warehouse, which has the table {@code t (n INT)}, partitioned by {@code p STRING}. */
abstract class JdbcCase {
    @TempDir
    Path root;

    Connection connection;

    @BeforeEach
    void createTable() throws SQLException {
        open("warehouse");
        update("CREATE TABLE t (n INT, p STRING) PARTITIONED BY (p)");
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    void open(String warehouse) throws SQLException {
        connection = DriverManager.getConnection("jdbc:skep:" + root.resolve(warehouse));
    }

    int update(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.executeUpdate(sql);
        }
    }

    List<String> column(String sql) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                values.add(rows.getString(1));
            }
        }
        return values;
    }

    List<Path> paths(String namePart) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.filter(path -> path.getFileName().toString().contains(namePart))
                    .toList();
        }
    }
}
