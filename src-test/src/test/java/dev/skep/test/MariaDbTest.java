package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** A real MariaDB, through its own driver and through MySQL's. */
@NeedsServices
@ParameterizedClass
@ValueSource(strings = {"mariadb", "mysql"})
class MariaDbTest {
    private static MariaDbServer server;

    @Parameter
    String scheme;

    private Database skep;
    private Database maria;

    @BeforeAll
    static void start() throws Exception {
        server = new MariaDbServer();
    }

    @AfterAll
    static void stop() throws Exception {
        server.close();
    }

    @BeforeEach
    void connect(@TempDir Path directory) throws SQLException {
        skep = new Database(DriverManager.getConnection("jdbc:skep:" + directory + ";timeZone=UTC;sync=false"));
        maria = server.connect();
        maria.run("DROP DATABASE shop; CREATE DATABASE shop; USE shop; SET sql_mode = ''");
    }

    @AfterEach
    void disconnect() throws SQLException {
        skep.close();
        maria.close();
    }

    @Test
    void aPushedFilterKeepsTheRowsThatSkepWould() throws SQLException {
        maria.run("""
                CREATE TABLE t (id INT, e ENUM('small', 'large', 'medium', '1'), s SET('a', 'bb'), c CHAR(6), v VARCHAR(6),
                  n VARCHAR(6) COLLATE utf8mb4_nopad_bin, k CHAR(6) COLLATE utf8mb4_nopad_bin, l VARCHAR(6) CHARSET latin1, x TEXT);
                INSERT INTO t VALUES (1, 'small', 'a', 'a', 'a', 'a', 'a', 'a', 'a'), (2, 'medium', 'a,bb', 'A', 'A', 'A', 'A', 'é', 'A'),
                  (3, '1', '', 'a ', 'a ', 'a ', 'a ', 'a ', 'a '), (4, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)""");
        for (String schema : List.of("", ", customSchema 'e CHAR(6), c CHAR(6), n CHAR(6), k CHAR(6)'")) {
            skep.run("CREATE OR REPLACE TEMP VIEW t" + server.using(scheme, "dbtable 't'" + schema));
            assertThat(skep.run("SELECT id FROM t WHERE e = 'small' AND c = 'a'"))
                    .containsExactly(List.of("1"));
            for (String column : List.of("e", "s", "c", "v", "n", "k", "l", "x")) {
                for (String test : List.of(
                        "= 'a'", "= 'a '", "IN ('small', '1', 'é')", "<> 'a'", "> 'A'", "< 'medium'", "IS NULL")) {
                    String query = "SELECT id FROM t %s WHERE " + column + " " + test + " ORDER BY id";
                    assertThat(skep.run(query.formatted("")))
                            .as(query + schema)
                            .isEqualTo(skep.run(query.formatted("WITH ('pushDownPredicate' = 'false')")));
                }
            }
        }
    }

    @Test
    void writesEveryTypeThatItReads() throws SQLException {
        maria.run("""
                CREATE TABLE t (id INT, y YEAR, b BOOLEAN, one BIT(1), bits BIT(12), tu TINYINT UNSIGNED, m MEDIUMINT UNSIGNED,
                  u BIGINT UNSIGNED, f FLOAT, d DOUBLE, n DECIMAL(30, 10), e ENUM('s', 'large'), s SET('a', 'bb'), c CHAR(4),
                  v VARCHAR(9), j JSON, bin VARBINARY(4), day DATE, t TIME(6), dt DATETIME(6), ts TIMESTAMP(6) NULL);
                INSERT INTO t VALUES (1, 2024, true, 1, 2049, 255, 16777215, 18446744073709551615, 16777215, 0.1, 1.0000000001, 's',
                  'a,bb', 'é', '😀 ', '{"a": 1}', x'00ff', '1000-01-01', '23:59:59.000001', '9999-12-31 23:59:59.999999', '2024-03-31 02:30:00');
                INSERT INTO t (id) VALUES (2);
                INSERT INTO t (id, y, f, b, one) SELECT seq, 1901 + seq % 255, seq / 7, false, 0 FROM seq_3_to_5000;
                CREATE TABLE copy LIKE t""");
        skep.run("CREATE TABLE t" + server.using(scheme, "dbtable 't'"));
        skep.run("CREATE TABLE copy" + server.using(scheme, "dbtable 'shop.`copy`'"));
        skep.run("INSERT OVERWRITE copy SELECT * FROM t");
        String rows = "SELECT *, f + 0e0, hex(c), hex(v) FROM %s";
        assertThat(maria.run("SELECT count(*) FROM copy")).containsExactly(List.of("5000"));
        assertThat(maria.difference(rows.formatted("copy"), rows.formatted("t")))
                .isEmpty();
        assertThat(skep.run("SELECT y, e, int(f) FROM t WHERE id = 1 AND y = DATE '2024-01-01'"))
                .containsExactly(List.of("2024-01-01", "s", "16777215"));
        fails("INSERT INTO copy (y) VALUES (DATE '2024-02-03')", "does not fit the YEAR");
        fails("INSERT INTO copy (e) VALUES ('tiny')", "Data truncated");
        fails("INSERT INTO copy (tu) VALUES (256)", "Out of range");
    }

    @Test
    void aValueThatItsTypeCannotHoldIsAnError() throws SQLException {
        maria.run(
                "CREATE TABLE t (b TINYINT(1), d DATE, p DATE, t TIME); INSERT INTO t VALUES (2, '0000-00-00', '2024-00-00', '25:00:00')");
        skep.run("CREATE TABLE t" + server.using(scheme, "dbtable 't'"));
        for (String column : List.of("b", "d", "p", "t")) {
            fails("SELECT " + column + " FROM t", "FAILED_JDBC");
        }
        skep.run("CREATE TABLE wider" + server.using(scheme, "dbtable 't', customSchema 'b INT, d STRING, t STRING'"));
        assertThat(skep.run("SELECT b, d, t FROM wider")).containsExactly(List.of("2", "0000-00-00", "25:00:00"));
    }

    @Test
    void anOverwriteLeavesOtherTablesAlone() throws SQLException {
        maria.run(
                "CREATE TABLE t (id INT PRIMARY KEY, up INT REFERENCES t (id) ON DELETE CASCADE); INSERT INTO t VALUES (1, NULL); CREATE VIEW v AS SELECT * FROM t");
        skep.run("CREATE TABLE t" + server.using(scheme, "dbtable 't'"));
        skep.run("CREATE TABLE v" + server.using(scheme, "dbtable 'v'"));
        for (String rule : List.of("CASCADE", "SET NULL")) {
            maria.run("CREATE TABLE child (id INT REFERENCES t (id) ON DELETE " + rule
                    + "); INSERT INTO child VALUES (1)");
            fails("INSERT OVERWRITE t VALUES (1, NULL)", "shop.child");
            fails("INSERT OVERWRITE v VALUES (1, NULL)", "is a view");
            assertThat(maria.run("SELECT * FROM child")).containsExactly(List.of("1"));
            maria.run("DROP TABLE child");
        }
        maria.run("CREATE TABLE other (id INT); CREATE TRIGGER tidy AFTER DELETE ON t FOR EACH ROW DELETE FROM other");
        fails("INSERT OVERWRITE t VALUES (1, NULL)", "the trigger tidy");
        maria.run("DROP TRIGGER tidy");
        skep.run("INSERT OVERWRITE t VALUES (2, NULL)");
        fails("INSERT OVERWRITE t VALUES (3, NULL), (3, NULL)", "Duplicate");
        assertThat(maria.run("SELECT id FROM t")).containsExactly(List.of("2"));
    }

    @Test
    void anEngineWithoutTransactionsKeepsItsRows() throws SQLException {
        for (String engine : List.of("MyISAM", "Aria", "MEMORY")) {
            maria.run("CREATE TABLE " + engine + "_t (id INT PRIMARY KEY) ENGINE=" + engine + "; INSERT INTO " + engine
                    + "_t VALUES (1)");
            skep.run("CREATE OR REPLACE TEMP VIEW t" + server.using(scheme, "dbtable '" + engine + "_t'"));
            fails("INSERT OVERWRITE t WITH ('isolationLevel' = 'NONE') VALUES (2), (2)", "engine " + engine);
            fails("INSERT INTO t VALUES (2), (1)", "engine " + engine);
            skep.run("INSERT INTO t WITH ('isolationLevel' = 'NONE') VALUES (5)");
            assertThat(skep.run("SELECT sum(id) FROM t")).containsExactly(List.of("6"));
        }
        assertThat(maria.run("SHOW TABLES")).hasSize(3);
    }

    private void fails(String sql, String message) {
        assertThatThrownBy(() -> skep.run(sql), sql)
                .isInstanceOf(SQLException.class)
                .hasMessageContaining(message);
    }
}
