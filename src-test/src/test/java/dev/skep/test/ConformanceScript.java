package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.function.Executable;

/** Checks the records of one {@code .slt} script in order, and reports all that do not hold. */
final class ConformanceScript {
    private static final Pattern RECORD = Pattern.compile("(?md)^[^#\\n].*(?:\\n.+)*");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(u\\p{XDigit}{4}|[nrt\\\\])");
    private static final Pattern LONG_DOUBLE = Pattern.compile("-?\\d+\\.\\d{9,}(E-?\\d+)?");

    private final Warehouse skep;
    private final Path data;

    ConformanceScript(Warehouse skep, Path data) {
        this.skep = skep;
        this.data = data;
    }

    void check(Path script) throws IOException, SQLException {
        skep.run("CREATE DATABASE c LOCATION '" + skep.directory.resolve("c") + "'");
        skep.run("USE c");
        String text = Files.readString(script)
                .replace("${dir}", skep.directory.toString())
                .replace("${data}", data.toString());
        assertAll(
                script.toString(),
                RECORD.matcher(text)
                        .results()
                        .map(MatchResult::group)
                        .<Executable>map(entry -> () ->
                                assertAll(entry, () -> checkRecord(entry.lines().toList()))));
    }

    private void checkRecord(List<String> lines) throws IOException, SQLException {
        String[] header = lines.get(0).split(" ", -1);
        int divider = lines.indexOf("----");
        List<String> body = lines.subList(1, divider < 0 ? lines.size() : divider);
        List<String> expected = divider < 0 ? List.of() : lines.subList(divider + 1, lines.size());
        String sql = String.join("\n", body);
        switch (header[0]) {
            case "statement" -> {
                if (header[1].equals("ok")) {
                    skep.run(sql);
                } else {
                    checkError(sql, header[2]);
                }
            }
            case "query" -> checkRows(sql, expected, lines.get(0).equals("query ordered"));
            case "dirs" ->
                assertThat(skep.dataFiles(header[1]).stream()
                                .map(file -> Objects.toString(file.getParent(), "."))
                                .distinct()
                                .toList())
                        .containsExactlyInAnyOrderElementsOf(expected);
            case "file" -> {
                Path file = skep.directory.resolve(header[1]);
                Files.createDirectories(file.getParent());
                Files.writeString(file, unescape(String.join("", body)));
            }
            default -> throw new IllegalArgumentException("Unknown record: " + lines.get(0));
        }
    }

    private void checkError(String sql, String state) {
        SQLException error = assertThrows(SQLException.class, () -> skep.run(sql));
        if (state.equals("none") || state.startsWith("XX")) {
            assertThat(error.getSQLState()).as(error.getMessage()).doesNotStartWith("0A");
        } else {
            assertThat(error.getSQLState()).as(error.getMessage()).startsWith(state.substring(0, 2));
        }
    }

    private void checkRows(String sql, List<String> expected, boolean ordered) throws SQLException {
        Stream<String> actual = skep.run(sql).stream()
                .map(row -> row.stream().map(ConformanceScript::escape).collect(Collectors.joining("\t")));
        assertThat(cells(actual, ordered))
                .usingRecursiveComparison()
                .withEqualsForType(ConformanceScript::sameValue, String.class)
                .isEqualTo(cells(expected.stream(), ordered));
    }

    private static List<List<String>> cells(Stream<String> rows, boolean ordered) {
        return (ordered ? rows : rows.sorted())
                .map(row -> List.of(row.split("\t", -1)))
                .toList();
    }

    private static boolean sameValue(String actual, String expected) {
        if (LONG_DOUBLE.matcher(actual).matches()
                && LONG_DOUBLE.matcher(expected).matches()) {
            double wanted = Double.parseDouble(expected);
            return Math.abs(Double.parseDouble(actual) - wanted) <= Math.abs(wanted) * 1e-12;
        }
        return actual.equals(expected);
    }

    private static String escape(@Nullable String value) {
        if (value == null) {
            return "NULL";
        }
        return value.isEmpty()
                ? "(empty)"
                : value.replace("\\", "\\\\")
                        .replace("\t", "\\t")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r");
    }

    private static String unescape(String text) {
        return ESCAPE.matcher(text)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1).startsWith("u")
                                ? Character.toString(
                                        HexFormat.fromHexDigits(escape.group(1).substring(1)))
                                : escape.group().translateEscapes()));
    }
}
