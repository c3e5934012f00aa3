package dev.skep.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class TextTableTest extends JdbcCase {
    @Test
    void nestedAndEscapedValuesLieAsHiveWritesThemAndReadBack() throws Exception {
        update("""
                CREATE TABLE h (s STRING, b BINARY, m MAP<INT, ARRAY<DATE>>, r STRUCT<ok: BOOLEAN, n: INT>)
                ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' ESCAPED BY '\\\\' COLLECTION ITEMS TERMINATED BY ';' MAP KEYS TERMINATED BY '='
                TBLPROPERTIES ('serialization.escape.crlf' = 'true')""");

        update(
                "INSERT INTO h VALUES ('a|b\\n', X'FF', map(1, array(DATE '2024-01-31', NULL), 2, array()), struct(true, NULL))");

        assertThat(column("SELECT value FROM text.`" + root + "/warehouse/h`"))
                .containsExactly("a\\|b\\n|/w\\=\\=|1=2024-01-31\u0004\\N;2=|true;\\N");
        assertThat(column("SELECT struct(s, hex(b), m, r) FROM h"))
                .containsExactly("{a|b\n, FF, {1 -> [2024-01-31, null], 2 -> []}, {true, null}}");
    }

    @Test
    void aBadFieldIsNullWithAWarningAndAHeaderIsSkipped() throws Exception {
        Path file = Files.writeString(root.resolve("in.txt"), "n,ok\r\n1.9,TRUE,extra\r\n\r\n 2,yes\r\n3");
        update("CREATE TABLE h (n INT, ok BOOLEAN) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '" + file
                + "' TBLPROPERTIES ('skip.header.line.count' = '1')");

        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE copied AS SELECT struct(*) AS s FROM h");
            assertThat(statement.getWarnings().getMessage()).contains("line 4 of", "' 2'", "`n`");
        }
        assertThat(column("SELECT s FROM copied"))
                .containsExactly("{1, true}", "{null, null}", "{null, null}", "{3, null}");
    }

    @Test
    void hiveTextTakesOnlyWholeDatesAndTimes() throws Exception {
        Path file = Files.writeString(
                root.resolve("in.txt"),
                "2020-1-2, 2020-1-2 3:4:5.6 ,1e1\n2020-01-02 00:00:00,2020-01-02, 1\n 2020-01-02,2020-01-02T03:04:05,1 \n");
        update(
                "CREATE TABLE h (d DATE, t TIMESTAMP, n DECIMAL(3, 1)) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '"
                        + file + "'");

        assertThat(column("SELECT struct(d, t IS NOT NULL, n) FROM h"))
                .containsExactly("{2020-01-02, true, 10.0}", "{null, false, null}", "{null, false, null}");
    }

    @Test
    void filesGetTheHeaderFooterEncodingAndCodecThatTheTableDeclares() throws Exception {
        update(
                "CREATE TABLE h (n INT, s STRING) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"
                        + " TBLPROPERTIES ('skip.header.line.count' = '1', 'skip.footer.line.count' = '1', 'serialization.encoding' = 'ISO-8859-1')");
        update("SET hive.exec.compress.output = true");
        update("SET mapreduce.output.fileoutputformat.compress.codec = org.apache.hadoop.io.compress.SnappyCodec");
        update("INSERT INTO h VALUES (1, 'é, \"a\\\\b\"')");
        assertThat(column("SELECT value FROM text.`" + paths(".snappy").get(0) + "` WITH (encoding = 'ISO-8859-1')"))
                .containsExactly("n,s", "\"1\",\"é, \"\"a\\\\b\"\"\"", "");
        assertThat(column("SELECT struct(*) FROM h")).containsExactly("{1, é, \"a\\b\"}");
        assertThatThrownBy(() -> update("INSERT INTO h VALUES (2, '€')")).hasMessageContaining("ISO-8859-1");
    }

    @Test
    void csvKeepsTheTextOfBadRecordsAndMayCheckItsHeader() throws Exception {
        Path file = Files.writeString(root.resolve("in.csv"), "m,s\n1,a\nx,\"b\"\n");
        update("CREATE TABLE c (n INT, _corrupt_record STRING, s STRING) USING csv OPTIONS (header true) LOCATION '"
                + file + "'");
        assertThat(column("SELECT struct(*) FROM c")).containsExactly("{1, null, a}", "{null, x,\"b\", b}");
        assertThatThrownBy(() -> column("SELECT * FROM c WITH (enforceSchema = false)"))
                .hasMessageContainingAll("in.csv", "[m, s]", "[n, s]");
    }

    @Test
    void fileOptionsChooseATablesFiles() throws Exception {
        Files.createDirectories(root.resolve("in/below"));
        Files.writeString(root.resolve("in/a.csv"), "1");
        Files.writeString(root.resolve("in/b.txt"), "2");
        Files.writeString(root.resolve("in/below/c.csv"), "3");
        update(
                "CREATE TABLE c (n INT) USING csv OPTIONS (pathGlobFilter '*.csv', recursiveFileLookup 'false') LOCATION '"
                        + root.resolve("in") + "'");
        assertThat(column("SELECT n FROM c")).containsExactly("1");
        assertThat(column("SELECT n FROM c WITH (recursiveFileLookup = true)")).containsExactly("1", "3");
    }
}
