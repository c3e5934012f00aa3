package dev.skep.cli;

import dev.skep.connector.Field;
import dev.skep.server.status.Display;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/** Prints a result as aligned columns. The first rows set the widths, so that a long result streams. */
final class TablePrinter {
    private static final int ROWS_MEASURED = 1000;
    private static final int CHARACTERS_MEASURED = 4 << 20;

    /** One longer value sticks out, rather than widening every row. */
    private static final int WIDEST_COLUMN = 500;

    private final PrintWriter out;
    private final List<Field> columns;
    private final int[] widths;

    private TablePrinter(List<Field> columns, PrintWriter out) {
        this.columns = columns;
        this.out = out;
        widths = new int[columns.size()];
    }

    static void print(ResultRows rows, PrintWriter out) {
        TablePrinter table = new TablePrinter(rows.columns(), out);
        List<List<List<String>>> first = new ArrayList<>();
        first.add(table.cells(column -> rows.columns().get(column).name()));
        long characters = table.measure(first.get(0));
        while (first.size() <= ROWS_MEASURED && characters < CHARACTERS_MEASURED && rows.next()) {
            first.add(table.cells(rows::text));
            characters += table.measure(first.get(first.size() - 1));
        }
        first.add(1, table.cells(column -> "-".repeat(table.widths[column])));
        first.forEach(table::printRow);
        while (rows.next()) {
            table.printRow(table.cells(rows::text));
        }
        out.println();
    }

    /** The lines of each value. Data must not be able to steer the terminal. */
    private List<List<String>> cells(IntFunction<@Nullable String> values) {
        List<List<String>> cells = new ArrayList<>(widths.length);
        for (int column = 0; column < widths.length; column++) {
            String text = Display.harmless(Objects.requireNonNullElse(values.apply(column), "NULL"));
            cells.add((column + 1 < widths.length ? text.replace("\t", "    ") : text)
                    .lines()
                    .toList());
        }
        return cells;
    }

    /** Widens the columns for a row, and returns its length. */
    private long measure(List<List<String>> row) {
        long characters = 0;
        for (int column = 0; column < widths.length; column++) {
            for (String line : row.get(column)) {
                widths[column] = Math.max(widths[column], Math.min(WIDEST_COLUMN, width(line)));
                characters += line.length();
            }
        }
        return characters;
    }

    private void printRow(List<List<String>> row) {
        int height = row.stream().mapToInt(List::size).reduce(1, Math::max);
        for (int level = 0; level < height; level++) {
            StringJoiner line = new StringJoiner("  ");
            for (int column = 0; column < widths.length; column++) {
                String text = level < row.get(column).size() ? row.get(column).get(level) : "";
                String padding = " ".repeat(Math.max(0, widths[column] - width(text)));
                line.add(
                        columns.get(column).type().kind().isNumeric()
                                ? padding + text
                                : column + 1 < widths.length ? text + padding : text);
            }
            out.println(line);
        }
    }

    private static int width(String text) {
        return text.codePoints()
                .map(point -> point < 0x80 ? 1 : Math.max(0, WCWidth.wcwidth(point)))
                .sum();
    }
}
