package dev.skep.engine.sql.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.connector.DataType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.sql.Expr;
import dev.skep.engine.sql.Query;
import dev.skep.engine.sql.Relation;
import dev.skep.engine.sql.Statement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlParserTest {
    private static Statement parse(String sql) {
        return SqlParser.parse(sql).statement();
    }

    private static Query query(String sql) {
        return ((Statement.Select) parse(sql)).query();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '#', textBlock = """
            1 | int | 1
            -2147483648 | int | -2147483648
            2147483648 | bigint | 2147483648
            9223372036854775808 | decimal(19,0) | 9223372036854775808
            0.05 | decimal(2,2) | 0.05
            1e2 | double | 100.0
            1e2BD | decimal(3,0) | 100
            -128Y | tinyint | -128
            'it''s' "\\u0041\\101" | string | it'sAA
            r'a\\n' | string | a\\n
            'a\\%' /* x /* y */ z */ | string | a\\%
            """)
    void readsLiterals(String sql, String type, String value) {
        Expr.Constant constant = (Expr.Constant) SqlParser.parseExpression(sql);
        assertThat(constant.type()).hasToString(type);
        assertThat(constant.value()).hasToString(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '#', textBlock = """
            SELECT 1 + | line 1, column 11
            SELECT 'a | The quote is not closed
            /* only */ | PARSE_EMPTY_STATEMENT
            SELECT 1 /* | UNCLOSED_BRACKETED_COMMENT
            VALUES (1, /* | UNCLOSED_BRACKETED_COMMENT
            VALUES (1), (128Y) | INVALID_NUMERIC_LITERAL_RANGE
            INSERT INTO t VALUES (1, 'a' | PARSE_SYNTAX_ERROR
            INSERT INTO t PARTITION (a = 1, A = 2) VALUES (1) | DUPLICATE_KEY
            CREATE TABLE t (a VARCHAR) | DATATYPE_MISSING_SIZE
            CREATE TABLE t (a INT) COMMENT 'a' COMMENT 'b' | DUPLICATE_CLAUSES
            grant select on t to u | the statement GRANT
            """)
    void namesTheCauseOfAnError(String sql, String expected) {
        assertThatThrownBy(() -> parse(sql)).isInstanceOf(SkepException.class).hasMessageContaining(expected);
    }

    @Test
    void takesKeywordsAsNames() {
        Query.Select select = (Query.Select) query("SELECT from, order, end AS select_, cast, 1 day FROM table values");
        assertThat(select.items()).hasSize(5);
        assertThat(((Relation.Aliased) select.from()).alias()).isEqualTo("values");
    }

    @Test
    void numbersMarkersInTheOrderOfTheText() {
        ParsedStatement parsed = SqlParser.parse("SELECT ?, '?' FROM VALUES (?) WHERE ?;");
        Query.Select select = (Query.Select) ((Statement.Select) parsed.statement()).query();
        assertThat(parsed.parameterCount()).isEqualTo(3);
        assertThat(select.items().get(0)).isEqualTo(new Expr.Parameter(0));
        assertThat(select.where()).isEqualTo(new Expr.Parameter(2));
    }

    @Test
    void keepsTheTextOfDefaultsAndSettings() {
        Statement.CreateTable table = (Statement.CreateTable) parse(
                "CREATE TABLE t (a INT DEFAULT 1 +  2 NOT NULL COMMENT 'c') STORED AS orc PARTITIONED BY (p STRING)");
        assertThat(table.columns()).containsExactly(new Statement.Column("a", DataType.INT, true, "1 +  2", "c"));
        assertThat(table.partitionNames()).containsExactly("p");
        assertThat(parse("SET a.b = it's x=1 ;")).isEqualTo(new Statement.SetSetting("a.b", "it's x=1"));
        assertThat(parse("SET TIME ZONE INTERVAL '-05:30' HOUR TO MINUTE"))
                .isEqualTo(new Statement.SetTimeZone("-05:30"));
        assertThat(SqlParser.parseDataType("struct<`a b`:array<map<int,char(2)>>,`c`:interval day to hour>"))
                .hasToString("struct<a b:array<map<int,char(2)>>,c:interval day to hour>");
    }

    @ParameterizedTest
    @ValueSource(strings = {"(1, -2.5, 'a\\n', NULL, true, DATE '2024-01-01')", "('a' 'b')", "(1 AS n)", "(-1L)"})
    void readsAnInnerRowOfValuesLikeTheOuterOnes(String row) {
        List<List<Expr>> rows = ((Query.Values) query("VALUES " + row + ("," + row).repeat(3))).rows();
        assertThat(rows).hasSize(4).containsOnly(rows.get(0));
    }

    @Test
    void splitsScriptsThatDoNotParse() {
        assertThat(SqlParser.splitScript("-- a;\nSELECT ';' /* ; */;;\n\nnonsense ) `;`;\nlast"))
                .containsExactly(
                        new ScriptStatement("SELECT ';'", 2),
                        new ScriptStatement("nonsense ) `;`", 4),
                        new ScriptStatement("last", 5));
    }

    @Test
    void flattensLongChains() {
        assertThat(((Expr.Or) SqlParser.parseExpression("a = 0" + " OR a = 1".repeat(2000))).terms())
                .hasSize(2001);
        assertThat(((Expr.InList) SqlParser.parseExpression("a IN (0" + ",1".repeat(100_000) + ")")).candidates())
                .hasSize(100_001);
        assertThat(((Query.SetOperation) query("SELECT 1" + " UNION ALL SELECT 1".repeat(1000))).inputs())
                .hasSize(1001);
        assertThat(((Query.Values) query("VALUES (0, '')" + ", (1, 'a')".repeat(100_000))).rows())
                .hasSize(100_001);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(", "NOT ", "- ", "1 + ", "a.", "abs(", "CASE WHEN a THEN ", "a[", "a -> "})
    void refusesDeepNesting(String level) {
        assertThatThrownBy(() -> parse("SELECT " + level.repeat(5000) + "a"))
                .hasMessageContaining("STATEMENT_TOO_COMPLEX");
    }

    @Test
    void parsesOrRefusesByNameEveryGoodStatementOfTheSamples() throws IOException {
        Path samples = Path.of(System.getProperty("skep.root", ".")).resolve("src-test/sql");
        Pattern good = Pattern.compile("(?ms)^(?:statement (?:ok|count)|query)[^\\n]*\\n(.*?)(?:\\n----|\\n\\n|\\z)");
        List<String> failures = new ArrayList<>();
        int parsed = 0;
        try (Stream<Path> files = Files.walk(samples)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".slt")).toList()) {
                for (Matcher match = good.matcher(Files.readString(file)); match.find(); ) {
                    try {
                        parse(match.group(1));
                        parsed++;
                    } catch (SkepException e) {
                        if (!e.is(Condition.UNSUPPORTED_FEATURE)
                                || !file.getParent().endsWith("table")) {
                            failures.add(e.getMessage());
                        }
                    }
                }
            }
        }
        assertThat(failures).isEmpty();
        assertThat(parsed).isPositive();
    }
}
