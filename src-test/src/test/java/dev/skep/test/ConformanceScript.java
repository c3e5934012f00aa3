package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/** Checks the records of one {@code .slt} script in order, and reports all that do not hold. */
final class ConformanceScript {
    private static final Pattern LONG_DOUBLE = Pattern.compile("-?\\d+\\.\\d{9,}(E-?\\d+)?");

    private final Warehouse skep;

    ConformanceScript(Warehouse skep) {
        this.skep = skep;
    }

    void check(String script) throws SQLException {
        for (String sql : ScriptRecord.preamble(skep.directory)) {
            skep.run(sql);
        }
        assertAll(ScriptRecord.PATTERN
                .matcher(script.replace(ScriptRecord.DIRECTORY, skep.directory.toString()))
                .results()
                .map(MatchResult::group)
                .<Executable>map(entry -> () -> assertAll(entry, () -> checkRecord(ScriptRecord.parse(entry)))));
    }

    private void checkRecord(ScriptRecord entry) throws IOException, SQLException {
        switch (entry.kind()) {
            case "statement" -> {
                assertThat(entry.header())
                        .as("Record this with src-test/record")
                        .hasSizeGreaterThan(1);
                if (entry.header().get(1).equals("ok")) {
                    skep.run(entry.sql());
                } else {
                    checkError(entry.sql(), entry.header().get(2));
                }
            }
            case "query" -> checkRows(entry.sql(), entry.expected(), entry.isOrdered());
            case "dirs" ->
                assertThat(entry.dataDirectories(skep.directory)).containsExactlyInAnyOrderElementsOf(entry.expected());
            case "file" -> entry.writeFile(skep.directory);
            default -> throw new IllegalArgumentException("Unknown record: " + entry.kind());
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
        Stream<String> actual = skep.run(sql).stream().map(ScriptRecord::row);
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
}
