package dev.skep.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Text that others wrote is read right, or the read says what is wrong. */
class TextReadsTest extends WarehouseCase {
    private static final int ROWS = 30_000;
    private static final String COMMAS = "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','";

    @ParameterizedTest
    @CsvSource({"gz, gzip", "bzip2, bzip2", "lz4-framed, lz4", "snappy-framed, snappy"})
    void readsWhatTheCodecsOwnToolsWrite(String codec, String ending) throws Exception {
        Path file = directory.resolve("a.csv." + ending);
        try (OutputStream out = ending.equals("lz4")
                ? new LZ4FrameOutputStream(Files.newOutputStream(file), LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB)
                : new CompressorStreamFactory().createCompressorOutputStream(codec, Files.newOutputStream(file))) {
            out.write(IntStream.range(0, ROWS)
                    .mapToObj(n -> n + ",a\n")
                    .collect(Collectors.joining())
                    .getBytes(UTF_8));
        }
        assertThat(run("SELECT count(*), sum(int(_c0)) FROM csv.`" + file + "`"))
                .isEqualTo(ROWS + "|" + ROWS * (ROWS - 1L) / 2);

        byte[] whole = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(whole, whole.length / 2));
        assertRefused("SELECT count(*) FROM csv.`" + file + "`", "cut short");
        Files.write(directory.resolve("000000_0"), whole);
        assertRefused("SELECT * FROM text.`$DIR/000000_0`", "its name does not tell");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc"})
    void refusesAnotherFormatAsText(String format) throws SQLException {
        run(
                "INSERT OVERWRITE DIRECTORY '$DIR/a' USING " + format + " OPTIONS (compression 'none') SELECT 1 n",
                "CREATE TABLE t (s STRING) STORED AS TEXTFILE LOCATION '$DIR/a'");
        assertRefused("SELECT * FROM t", "is not text");
    }

    @Test
    void refusesUtf16AsUtf8() throws Exception {
        Files.writeString(directory.resolve("a.csv"), "1,a\n", StandardCharsets.UTF_16);
        assertRefused("SELECT * FROM csv.`$DIR/a.csv`", "UTF-16");
        assertThat(run("SELECT * FROM csv.`$DIR/a.csv` WITH (encoding = 'UTF-16')"))
                .isEqualTo("1|a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"USING csv", COMMAS, "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"})
    void aSpreadsheetsSerialIsNoYearAndATimeIsNotToday(String layout) throws Exception {
        file("a/1.csv", "45322,45322\n2024-01-31,09:30\n");
        run("CREATE TABLE t (d DATE, at TIMESTAMP) " + layout + " LOCATION '$DIR/a'");
        assertThat(run("SELECT * FROM t")).isEqualTo("2024-01-31|null; null|null");
        assertThat(warningsOf("SELECT * FROM t")).contains("'45322'", "not a valid date", "first of 2");
    }

    @Test
    void aDecimalCommaIsNoMarkOfThousands() throws Exception {
        file("a/1.csv", "1250,50\n0,125\n1,250.50\n");
        run("CREATE TABLE t (d DECIMAL(9, 2)) USING csv OPTIONS (sep ';') LOCATION '$DIR/a'");
        assertThat(run("SELECT * FROM t")).isEqualTo("1250.50; null; null");
        assertThat(warningsOf("SELECT * FROM t")).contains("'1250,50'");
    }

    @Test
    void aCountTellsOfARecordThatALineBreakHasCut() throws Exception {
        file("a.csv", "1,a,x\n2,\"two\nlines\",x\n");
        assertThat(warningsOf("SELECT count(*) FROM csv.`$DIR/a.csv`")).contains("line 2", "fields for");
    }

    @Test
    void honoursARecordDelimiterInEverySplit() throws Exception {
        int rows = 600_000;
        file("a/1", IntStream.range(0, rows).mapToObj(n -> n + ",two\nlines").collect(Collectors.joining(";")));
        run(
                "CREATE TABLE t (n INT, s STRING) " + COMMAS + " LOCATION '$DIR/a'",
                "SET textinputformat.record.delimiter=`;`");
        assertThat(run("SELECT count(DISTINCT n), count(*), min(s), max(s) FROM t"))
                .isEqualTo(rows + "|" + rows + "|two\nlines|two\nlines");
    }

    @Test
    void honoursTimestampFormats() throws Exception {
        file("a/1", "31/01/2024 09.30\nJan 31, 2024\n2024-01-31 10:00:00\n");
        file("j/1", "{\"at\": \"2024-01-31T09:30:00+01:00\"}\n{\"at\": 1706693400123}\n");
        run(
                "CREATE TABLE t (at TIMESTAMP_NTZ) STORED AS TEXTFILE LOCATION '$DIR/a' TBLPROPERTIES ('timestamp.formats' = 'dd/MM/YYYY HH.mm,MMM d\\\\, yyyy')",
                "CREATE TABLE j (at TIMESTAMP) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.JsonSerDe' WITH SERDEPROPERTIES ('timestamp.formats' = \"yyyy-MM-dd'T'HH:mm:ssZZ,millis\") LOCATION '$DIR/j'");
        assertThat(run("SELECT * FROM t")).isEqualTo("2024-01-31 00:00:00; 2024-01-31 09:30:00; 2024-01-31 10:00:00");
        assertThat(run("SELECT * FROM j")).isEqualTo("2024-01-31 08:30:00; 2024-01-31 09:30:00.123");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readsEveryJsonObjectThatFollowsAnother(boolean multiLine) throws Exception {
        file("a.json", "{\"n\": 1}{\"n\": 2} [] [{\"n\": 3}, {\"n\": 4}]\n{\"n\": 5},\n");
        String sql = "SELECT n FROM json.`$DIR/a.json` WITH (multiLine = '" + multiLine + "')";
        assertThat(run(sql)).isEqualTo("1; 2; 3; 4; 5");
        assertThat(warningsOf(sql)).contains("line 2", "no record");
    }

    @Test
    void honoursShortBooleans() throws Exception {
        file("a/1", "T\n0\n");
        run("CREATE TABLE t (b BOOLEAN) STORED AS TEXTFILE LOCATION '$DIR/a'");
        assertThat(run("SELECT * FROM t")).isEqualTo("null; null");
        assertThat(run("SET hive.lazysimple.extended_boolean_literal=true", "SELECT * FROM t"))
                .isEqualTo("false; true");
    }

    @Test
    void refusesAHeaderThatPutsAColumnElsewhere() throws Exception {
        file("a/1.csv", "first,last\nAda,Byron\n");
        file("a/2.csv", "last,first\nHopper,Grace\n");
        assertRefused("SELECT * FROM csv.`$DIR/a` WITH (header = 'true')", "2.csv", "enforceSchema");
        assertThat(run("SELECT first FROM csv.`$DIR/a` WITH (header = 'true', enforceSchema = 'true')"))
                .isEqualTo("Ada; Hopper");
    }

    @Test
    void loadDataWarnsOfWhatWillReadAsNull() throws Exception {
        file("commas", "a,b\n");
        file("wide", "a\1b\1c\n");
        file("right", "a\1b\n");
        run(
                "CREATE TABLE t (x STRING, y STRING) STORED AS TEXTFILE",
                "CREATE TABLE p (x INT, y INT) STORED AS PARQUET",
                "INSERT OVERWRITE DIRECTORY '$DIR/p' USING parquet SELECT 1 x, 2 z");
        assertThat(warningsOf("LOAD DATA LOCAL INPATH '$DIR/commas' INTO TABLE t"))
                .contains("line 1", "fewer fields");
        assertThat(warningsOf("LOAD DATA LOCAL INPATH '$DIR/wide' INTO TABLE t"))
                .contains("more fields");
        assertThat(warningsOf("LOAD DATA LOCAL INPATH '$DIR/right' INTO TABLE t"))
                .isEmpty();
        assertThat(warningsOf("LOAD DATA LOCAL INPATH '$DIR/p' INTO TABLE p")).contains("no column `y`");
    }
}
