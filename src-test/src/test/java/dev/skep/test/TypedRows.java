package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rows of every type that Hive has, for other engines to read. Some columns repeat, so that they get dictionaries. */
final class TypedRows {
    /** Each column's declaration, and its value for the number {@code n}. */
    static final List<List<String>> SCALARS = List.of(
            List.of("flag BOOLEAN", "n % 3 = 0"),
            List.of("tiny TINYINT", "n % 128"),
            List.of("small SMALLINT", "n * 19"),
            List.of("i INT", "n * 1000003"),
            List.of("big BIGINT", "n * 90000000000001"),
            List.of("f FLOAT", "-(n / 8)"),
            List.of("d DOUBLE", "-(n / 7)"),
            List.of("d1 DECIMAL(2,1)", "n % 99 / 10"),
            List.of("d4 DECIMAL(9,2)", "n * 12.5"),
            List.of("d6 DECIMAL(12,2)", "n % 50 * 100"),
            List.of("d8 DECIMAL(18,4)", "n * 51234567890.1234"),
            List.of("wide DECIMAL(38,10)", "n * 1234567890123456789012.0123456789"),
            List.of("s STRING", "concat('żó🐝', n)"),
            List.of("code STRING", "concat('c', n % 7)"),
            List.of("v VARCHAR(9)", "concat('é', n, if(n % 2 = 0, ' ', ''))"),
            List.of("c CHAR(6)", "string(n)"),
            List.of("bytes BINARY", "binary(concat('é-', n))"),
            List.of("day DATE", "date_add(DATE '1970-01-01', int(n * 15))"),
            List.of("ts TIMESTAMP", "timestamp_millis(n * 456789012) + if(n > 0, n, 0) * INTERVAL '0.000001' SECOND"),
            List.of("midnight TIMESTAMP", "timestamp(date_add(DATE '2024-01-01', int(n % 5)))"));

    static final List<List<String>> NESTED = List.of(
            List.of("a ARRAY<STRING>", "array(string(n), NULL, 'x')"),
            List.of("r STRUCT<x: VARCHAR(5), y: DECIMAL(5,1)>", "named_struct('x', string(n), 'y', nullif(n % 4, 0))"),
            List.of("m MAP<STRING, BIGINT>", "map('a', n, 'b', nullif(n % 2, 0))"),
            List.of(
                    "deep ARRAY<STRUCT<t: TIMESTAMP, l: ARRAY<INT>>>",
                    "array(named_struct('t', timestamp_seconds(n * 9999), 'l', array(n, 1)))"));

    static final List<List<String>> ALL =
            Stream.concat(SCALARS.stream(), NESTED.stream()).toList();

    static final String QUOTED_CSV = "CREATE TABLE csv ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde' AS"
            + " SELECT 'a,b' AS comma, 'say \"hi\"' AS quoted, ' żó🐝 ' AS padded, r'a\\b' AS backslash";

    private TypedRows() {}

    /** The columns in whose declarations the pattern finds nothing. */
    static List<List<String>> without(String pattern) {
        return ALL.stream()
                .filter(column -> !column.get(0).matches(".*(" + pattern + ").*"))
                .toList();
    }

    /** Makes a table of the columns and of {@code id}, which counts the rows. */
    static void create(Database skep, String table, List<List<String>> columns, String clauses, int rows)
            throws SQLException {
        skep.run("CREATE TABLE %s (id INT, %s) %s".formatted(table, join(columns, column -> column.get(0)), clauses));
        skep.run("INSERT INTO %s SELECT id, %s FROM (SELECT id, id - %d AS n FROM range(%d))"
                .formatted(
                        table,
                        join(columns, column -> "if(id % 41 = 7, NULL, " + column.get(1) + ")"),
                        rows / 2,
                        rows));
    }

    /** The rows as the other engines' services spell them. */
    static List<String> text(Database skep, String table) throws SQLException {
        return skep.run("SELECT string(struct(*)) FROM " + table).stream()
                .map(row -> row.get(0))
                .toList();
    }

    /** Compares in any order, and shows only the first difference. */
    static void assertSame(List<String> actual, List<String> expected, String subject) {
        List<String> found = actual.stream().sorted().toList();
        List<String> wanted = expected.stream().sorted().toList();
        for (int i = 0; i < Math.min(found.size(), wanted.size()); i++) {
            assertThat(found.get(i)).as(subject).isEqualTo(wanted.get(i));
        }
        assertThat(found.size()).as(subject).isPositive().isEqualTo(wanted.size());
    }

    static String name(List<String> column) {
        return column.get(0).substring(0, column.get(0).indexOf(' '));
    }

    private static String join(List<List<String>> columns, Function<List<String>, String> part) {
        return columns.stream().map(part).collect(Collectors.joining(", "));
    }
}
