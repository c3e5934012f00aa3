package dev.skep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptOptionsTest {
    @TempDir
    private Path directory;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    void csvTellsNullFromEmptyAndQuotesWhatItMust() {
        assertThat(sql(
                        "--output",
                        "csv",
                        "-e",
                        "SET a=1; SELECT NULL AS `a,b`, '' AS e, 'say \"x\"' AS q, 'l\\nm' AS l, 1.50 AS d, 2.25 AS f"))
                .isZero();
        assertThat(out).hasToString("\"a,b\",e,q,l,d,f\r\n,\"\",\"say \"\"x\"\"\",\"l\nm\",1.50,2.25\r\n");
    }

    @Test
    void jsonKeepsTypesAndNesting() {
        assertThat(sql("--output", "JSON", "--conf", "spark.sql.session.timeZone=Asia/Tokyo", "-e", """
                SELECT 9007199254740993 AS n, 1Y AS n, 0.00000001 AS d, float(0.1) AS f, double('NaN') AS x, true AS b, NULL AS z,
                  X'00FF' AS y, array(named_struct('t', timestamp_seconds(0), 'm', map(1, array('"', NULL)))) AS a;
                SELECT id FROM range(2); SELECT id FROM range(0)
                """))
                .isZero();
        assertThat(out.toString().lines())
                .containsExactly(
                        "[",
                        "{\"n\":9007199254740993,\"n_2\":1,\"d\":0.00000001,\"f\":0.1,\"x\":\"NaN\",\"b\":true,\"z\":null,\"y\":\"AP8=\","
                                + "\"a\":[{\"t\":\"1970-01-01 09:00:00\",\"m\":{\"1\":[\"\\\"\",null]}}]}",
                        "]",
                        "[",
                        "{\"id\":0},",
                        "{\"id\":1}",
                        "]",
                        "[",
                        "]");
    }

    @Test
    void alignsWideAndMultiLineValuesAndDisarmsControlCharacters() {
        sql("-e", "SELECT * FROM VALUES ('日本', 1), ('a\\nb', 2), ('\\u001B[2J\\u009B', 3) AS t(s, n)");
        assertThat(out.toString().lines().map(String::stripTrailing))
                .containsExactly("s      n", "-----  -", "日本   1", "a      2", "b", "\uFFFD[2J\uFFFD  3", "");
    }

    @Test
    void substitutesVariablesAsSparkDoes() {
        assertThat(sql("--output", "csv", "--hivevar", "a=$1=", "-d", "b=${a}!", "--hiveconf", "c=3", "-e", """
                SET hivevar:d=4; SET my.token=abc;
                SELECT '${b} ${hiveconf:c} ${hivevar:d} ${my.token} ${skep.maxPartitions} ${ a }' /* ${e} */ AS v;
                SELECT '${system:java.version}' AS v, '${env:PATH}' = '$' || '{env:PATH}' AS kept;
                SET spark.sql.variable.substitute=false; SELECT '${a}' AS v
                """))
                .isZero();
        assertThat(out.toString().lines())
                .containsExactly(
                        "v",
                        "$1=! 3 4 abc 100000 ${ a }",
                        "v,kept",
                        System.getProperty("java.version") + ",false",
                        "v",
                        "${a}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"${day}", "${hivevar:day}", "${env:SKEP_UNSET}", "${system:day}", "${day:-1}", "${other}"})
    void stopsAtAVariableWithNoValueBeforeTheOverwrite(String reference) {
        assertThat(sql(
                        "-d",
                        "other=${day}",
                        "-e",
                        "CREATE TABLE t PARTITIONED BY (p) AS SELECT 1 n, 'a' p; SET day=a; RESET day;"
                                + "INSERT OVERWRITE t PARTITION (p = 'a') SELECT n FROM t WHERE p = '" + reference
                                + "'"))
                .isEqualTo(1);
        assertThat(err.toString()).contains(reference.replace("other", "day") + " has no value");
        assertThat(sql("--output", "csv", "-e", "SELECT * FROM t")).isZero();
        assertThat(out.toString()).contains("1,a");
    }

    @Test
    void refusesAVariableThatIsDefinedByItself() {
        assertThat(sql("-d", "a=${b}", "-d", "b=${a}", "-e", "SELECT ${a}")).isEqualTo(1);
        assertThat(err.toString()).contains("${a} is defined by itself");
    }

    @Test
    void namesTheScriptsLineAndShowsATraceOnlyIfAsked() {
        String script = "SELECT 1;\n\nSELECT 1,\n  nope";
        assertThat(sql("-e", script)).isEqualTo(1);
        assertThat(err.toString())
                .contains("Error at line 4 of -e, in the statement at line 3", "line 4, column 3")
                .doesNotContain("\tat ");
        assertThat(sql("--verbose", "-e", script)).isEqualTo(1);
        assertThat(err.toString()).contains("\tat dev.skep");
    }

    @Test
    void runsStandardInputAndEndsQuietlyWhenItsReaderLeaves() throws Exception {
        Path errors = directory.resolve("errors");
        Process skep = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "sql",
                        directory.resolve("w").toString())
                .redirectError(errors.toFile())
                .start();
        try (OutputStream script = skep.getOutputStream()) {
            script.write("SELECT id FROM range(1000000000000);".getBytes(UTF_8));
        }
        try (BufferedReader rows = skep.inputReader(UTF_8)) {
            assertThat(rows.readLine()).endsWith("id");
        }
        assertThat(skep.waitFor()).isEqualTo(141);
        assertThat(Files.readString(errors)).doesNotContain("Error", "Exception");
    }

    private int sql(String... options) {
        return Main.run(
                new PrintWriter(out),
                new PrintWriter(err),
                Stream.concat(Stream.of("sql", directory.resolve("w").toString()), Stream.of(options))
                        .toArray(String[]::new));
    }
}
