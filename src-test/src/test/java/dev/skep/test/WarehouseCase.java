package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A new warehouse for each test, and beside it a directory for files that Skep did not make. */
abstract class WarehouseCase {
    @TempDir
    Path directory;

    Warehouse skep;

    @BeforeEach
    void open() throws SQLException {
        skep = new Warehouse(directory.resolve("warehouse"));
    }

    @AfterEach
    void close() throws SQLException {
        skep.close();
    }

    final Path file(String name, String text) throws IOException {
        Path file = directory.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    /** Runs statements, in which {@code $DIR} is the directory, and gives the last one's rows in order of their text. */
    final String run(String... statements) throws SQLException {
        List<List<String>> rows = List.of();
        for (String sql : statements) {
            rows = skep.run(sql.replace("$DIR", directory.toString()));
        }
        return rows.stream().map(row -> String.join("|", row)).sorted().collect(Collectors.joining("; "));
    }

    final void assertRefused(String sql, String... words) {
        assertThatThrownBy(() -> run(sql))
                .as(sql)
                .isInstanceOf(SQLException.class)
                .hasMessageContainingAll(words);
    }

    /** The messages of a statement's warnings, once its rows are read. */
    final String warningsOf(String sql) throws SQLException {
        try (Statement statement = skep.connection.createStatement()) {
            if (statement.execute(sql.replace("$DIR", directory.toString()))) {
                for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
                    rows.getString(1);
                }
            }
            return Stream.iterate(statement.getWarnings(), Objects::nonNull, SQLWarning::getNextWarning)
                    .map(SQLWarning::getMessage)
                    .collect(Collectors.joining("\n"));
        }
    }
}
