package dev.skep.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinesConnectorTest {
    @TempDir
    private Path directory;

    private Connection connection;
    private Statement statement;

    @BeforeEach
    void createTable() throws SQLException {
        connection = DriverManager.getConnection("jdbc:skep:" + directory.resolve("warehouse"));
        statement = connection.createStatement();
        statement.execute("CREATE TABLE log USING lines LOCATION '" + directory.resolve("log") + "'");
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    @Test
    void appendsInParallelAndReadsBack() throws SQLException {
        assertThat(statement.executeUpdate("INSERT INTO log SELECT id FROM range(0, 10000, 1, 3)"))
                .isEqualTo(10_000);

        assertThat(directory.resolve("log").toFile().list()).hasSize(3);
        assertThat(value("SELECT count(*) FROM log")).isEqualTo("10000");
        assertThat(value("SELECT sum(int(line)) FROM log")).isEqualTo("49995000");
    }

    @Test
    void overwritesWithAnOptionOfThatWrite() throws SQLException {
        statement.execute("INSERT INTO log VALUES ('old')");

        statement.execute("INSERT OVERWRITE log WITH (prefix = '> ') VALUES ('new')");

        assertThat(value("SELECT collect_list(line) FROM log")).isEqualTo("[> new]");
    }

    @Test
    void anEmptyInputStillRunsOneTask() throws SQLException {
        assertThat(statement.executeUpdate("INSERT INTO log SELECT 'x' WHERE false"))
                .isZero();

        assertThat(directory.resolve("log").toFile().list()).hasSize(1);
    }

    @Test
    void aFailedWriteLeavesNothing() {
        assertThatThrownBy(
                        () -> statement.execute("INSERT INTO log SELECT nullif(id, 9999) FROM range(0, 10000, 1, 4)"))
                .isInstanceOf(java.sql.SQLDataException.class)
                .hasMessageStartingWith("[INVALID_LINE]");
        assertThat(directory.resolve("log")).isEmptyDirectory();
    }

    @Test
    void refusesOtherColumns() {
        assertThatThrownBy(() -> statement.execute("CREATE TABLE bad (n INT) USING lines"))
                .hasMessageStartingWith("[INVALID_COLUMNS]");
    }

    private String value(String sql) throws SQLException {
        try (ResultSet result = statement.executeQuery(sql)) {
            result.next();
            return result.getString(1);
        }
    }
}
