package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is written as text reads back the same, or is refused. */
class TextWritesTest extends WarehouseCase {
    private static final String OPEN_CSV = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'";
    private static final String COMMAS = "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','";
    private static final List<String> PIECES = List.of(
            "a", "n", "N", "é", "😀", ",", ";", "|", "\t", " ", "\"", "'", "\\", "\n", "\r", "#", "\1", "\2", "\0",
            "\uFEFF", "\\N", "NA");
    private static final int ROWS = Integer.getInteger("skep.textRows", 100);

    /** Each layout, with the characters for which it may refuse a row. */
    static Stream<Arguments> layouts() {
        return Stream.of(
                Arguments.of("USING csv", "\n\r"),
                Arguments.of("USING csv OPTIONS (multiLine 'true')", ""),
                Arguments.of("USING csv OPTIONS (multiLine 'true', escape '\"', header 'true', comment '#')", "\0"),
                Arguments.of("USING csv OPTIONS (multiLine 'true', lineSep '\\r\\n', encoding 'UTF-16')", "\r"),
                Arguments.of("USING csv OPTIONS (sep '\\t', nullValue 'NA', quoteAll 'true')", "\n\rA"),
                Arguments.of("USING csv OPTIONS (sep '||', quote \"'\", lineSep ';')", ";\n\r"),
                Arguments.of("USING csv OPTIONS (quote '', nullValue 'NA')", "\n\r,A\0#\uFEFF"),
                Arguments.of("USING csv OPTIONS (escapeQuotes 'false', charToEscapeQuoteEscaping '|')", "\n\r\"\\|"),
                Arguments.of("USING json", ""),
                Arguments.of("USING json OPTIONS (multiLine 'true')", ""),
                Arguments.of("USING json OPTIONS (lineSep ';')", ";"),
                Arguments.of("STORED AS TEXTFILE", "\n\r\1N"),
                Arguments.of(COMMAS + " ESCAPED BY '\\\\'", "\n\r"),
                Arguments.of(COMMAS + " ESCAPED BY '\\\\' TBLPROPERTIES ('serialization.escape.crlf' = 'true')", ""),
                Arguments.of(
                        COMMAS
                                + " TBLPROPERTIES ('textinputformat.record.delimiter' = ';', 'skip.header.line.count' = '1')",
                        ",;N"),
                Arguments.of(OPEN_CSV, "\n\r"),
                Arguments.of(
                        OPEN_CSV
                                + " WITH SERDEPROPERTIES ('separatorChar' = '|', 'quoteChar' = \"'\", 'escapeChar' = '#')",
                        "\n\r"));
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void randomStringsReadBackOrAreRefused(String layout, String hazards) throws SQLException {
        Random random = new Random(layout.hashCode());
        List<List<String>> written = new ArrayList<>();
        try (Warehouse quick = new Warehouse(skep.directory, skep.directory + ";sync=false")) {
            quick.run("CREATE TABLE t (a STRING, b STRING) " + layout);
            for (int statement = 0; statement < ROWS / 2; statement++) {
                List<List<String>> rows = List.of(row(random), row(random));
                try (PreparedStatement insert =
                        quick.connection.prepareStatement("INSERT INTO t VALUES (?, ?), (?, ?)")) {
                    for (int i = 0; i < 4; i++) {
                        insert.setString(i + 1, rows.get(i / 2).get(i % 2));
                    }
                    insert.execute();
                    written.addAll(rows);
                } catch (SQLException e) {
                    assertThat(e.getMessage()).contains("VALUE_WOULD_CHANGE");
                    assertThat(rows.stream().flatMap(List::stream))
                            .as(e.getMessage())
                            .anyMatch(value -> StringUtils.isEmpty(value)
                                    ? !hazards.isEmpty()
                                    : StringUtils.containsAny(value, hazards));
                }
            }
        }
        assertThat(written).hasSizeGreaterThan(ROWS / 20);
        List<List<String>> read = skep.run("SELECT * FROM t");
        assertThat(read).hasSameSizeAs(written);
        written.removeIf(read::remove);
        assertThat(written).as("read as %s", read).isEmpty();
    }

    private static List<String> row(Random random) {
        return Stream.generate(() -> random.nextInt(20) == 0
                        ? null
                        : random.ints(random.nextInt(5), 0, PIECES.size())
                                .mapToObj(PIECES::get)
                                .collect(Collectors.joining()))
                .limit(2)
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '^', textBlock = """
        (n INT, s STRING) USING csv ~ 1, 'a\\nb' ~ multiLine
        (n INT, s STRING) USING csv OPTIONS (nullValue '-1') ~ -1, 'a' ~ nullValue
        (s STRING) USING csv ~ NULL ~ nullValue
        (s STRING) USING text ~ 'a\\rb' ~ lineSep
        (s STRING) USING text ~ NULL ~ coalesce
        (n INT, s STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' ~ 1, 'a,b' ~ ESCAPED BY
        (d DATE, s STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY '-' ~ DATE '2024-01-31', 'a' ~ ESCAPED BY
        (s STRING) ROW FORMAT DELIMITED NULL DEFINED AS '' ~ '' ~ NULL DEFINED AS
        (a ARRAY<STRING>) STORED AS TEXTFILE ~ array('a\\002b') ~ delimiter
        (a ARRAY<STRING>) STORED AS TEXTFILE ~ array('') ~ empty
        (a ARRAY<INT>) STORED AS TEXTFILE ~ array(NULL) ~ as NULL is
        (m MAP<STRING, INT>) STORED AS TEXTFILE ~ map('a\\003', 1) ~ delimiter
        (a ARRAY<INT>) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' COLLECTION ITEMS TERMINATED BY ',' ~ array(1, 2) ~ outer level
        (t TIMESTAMP) STORED AS TEXTFILE TBLPROPERTIES ('timestamp.formats' = 'yyyy-dd-MM HH:mm:ss') ~ TIMESTAMP '2024-01-02' ~ timestamp.formats
        """)
    void aRefusalNamesTheColumnAndTheWayOut(String table, String values, String advice) throws SQLException {
        run("CREATE TABLE t " + table);
        assertRefused("INSERT INTO t VALUES (" + values + ")", "VALUE_WOULD_CHANGE", "of column `", advice);
        assertThat(run("SELECT count(*) FROM t")).isEqualTo("0");
    }

    @Test
    void aDelimiterMayStandWhereNoReaderLooksForIt() throws SQLException {
        run(
                "CREATE TABLE t (m MAP<STRING, STRING>, s STRING) " + COMMAS
                        + " MAP KEYS TERMINATED BY ':' TBLPROPERTIES ('serialization.last.column.takes.rest' = 'true')",
                "INSERT INTO t VALUES (map('at', '09:30'), 'a,b:c')");
        assertThat(run("SELECT m['at'], s FROM t")).isEqualTo("09:30|a,b:c");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json"})
    void keepsMicrosecondsAndRowsOfOneNull(String format) throws SQLException {
        run(
                "CREATE TABLE t (at TIMESTAMP) USING " + format,
                "INSERT INTO t VALUES (TIMESTAMP '2024-01-31 09:30:00.123456'), (NULL)");
        assertThat(run("SELECT * FROM t")).isEqualTo("2024-01-31 09:30:00.123456; null");
    }

    @ParameterizedTest
    @ValueSource(strings = {OPEN_CSV, "ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe'"})
    void refusesTheSecondOfTwoTimesThatAClockShowsAlike(String serde) throws SQLException {
        run(
                "SET TIME ZONE 'Europe/Oslo'",
                "CREATE TABLE t (at TIMESTAMP) " + serde,
                "INSERT INTO t VALUES (TIMESTAMP '2024-10-27 00:30:00Z')");
        assertRefused("INSERT INTO t VALUES (TIMESTAMP '2024-10-27 01:30:00Z')", "change of the clock");
    }

    @Test
    void refusesAWriteInALayoutThatIsNotTheTables() throws SQLException {
        run(
                "CREATE TABLE t (a INT, b INT) USING csv OPTIONS (sep ';')",
                "CREATE TABLE h (a INT) STORED AS TEXTFILE",
                "INSERT INTO t WITH (sep = ';', header = 'false', compression = 'gzip') VALUES (1, 2)",
                "SET textinputformat.record.delimiter=|");
        assertRefused("INSERT INTO t WITH (sep = ',') VALUES (1, 2)", "could not read back", "sep");
        assertRefused("INSERT INTO h VALUES (1), (2)", "could not read back", "RESET");
    }

    @Test
    void anExportQuotesALineBreakAndLosesNoRow() throws Exception {
        run("INSERT OVERWRITE DIRECTORY '$DIR/out' USING csv SELECT * FROM VALUES ('a\\nb'), (NULL), (' c, d')");
        try (Database duck = Database.duckDb()) {
            assertThat(duck.run("SELECT * FROM read_csv('" + directory + "/out/*.csv', header = false, delim = ',')"))
                    .hasToString("[[a\nb], [null], [ c, d]]");
        }
        assertRefused("INSERT OVERWRITE DIRECTORY '$DIR/out' " + COMMAS + " SELECT 'a,b', 1", "holds a delimiter");
    }
}
