package dev.skep.cli;

import java.io.PrintWriter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Prints a result as aligned columns. The first rows set the widths, so that a long result streams. */
final class TablePrinter {
    private static final int ROWS_MEASURED = 1000;
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cntrl}&&[^\\n\\t]]");

    private TablePrinter() {}

    static void print(ResultSet result, PrintWriter out) throws SQLException {
        int count = result.getMetaData().getColumnCount();
        String[] header = new String[count];
        boolean[] numeric = new boolean[count];
        for (int i = 0; i < count; i++) {
            header[i] = result.getMetaData().getColumnLabel(i + 1);
            numeric[i] = result.getMetaData().isSigned(i + 1);
        }
        List<String[]> first = new ArrayList<>(List.<String[]>of(header));
        while (first.size() <= ROWS_MEASURED && result.next()) {
            first.add(cells(result, count));
        }
        int[] widths = new int[count];
        Arrays.setAll(
                widths,
                i -> first.stream()
                        .flatMap(row -> row[i].lines())
                        .mapToInt(TablePrinter::width)
                        .max()
                        .orElse(0));
        first.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toArray(String[]::new));
        first.forEach(row -> out.println(line(row, widths, numeric)));
        while (result.next()) {
            out.println(line(cells(result, count), widths, numeric));
        }
        out.println();
    }

    private static String[] cells(ResultSet result, int count) throws SQLException {
        String[] cells = new String[count];
        for (int i = 0; i < count; i++) {
            // Data must not be able to steer the terminal.
            cells[i] = CONTROL.matcher(Objects.requireNonNullElse(result.getString(i + 1), "NULL"))
                    .replaceAll("\uFFFD");
        }
        return cells;
    }

    private static String line(String[] cells, int[] widths, boolean[] numeric) {
        StringJoiner line = new StringJoiner("  ");
        for (int i = 0; i < cells.length; i++) {
            String padding = " ".repeat(Math.max(0, widths[i] - width(cells[i])));
            line.add(numeric[i] ? padding + cells[i] : i + 1 < cells.length ? cells[i] + padding : cells[i]);
        }
        return line.toString();
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }
}
