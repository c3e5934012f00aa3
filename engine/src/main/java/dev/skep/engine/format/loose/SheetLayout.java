package dev.skep.engine.format.loose;

import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.format.lines.MalformedRows;
import dev.skep.engine.storage.InputFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the table lies in a delimited file, as its first records show.
 *
 * @param skippedLines those above the header or, if there is none, above the first row
 * @param header the first record's fields, or none if it holds data
 */
record SheetLayout(String separator, int skippedLines, boolean trims, List<String> header, int width) {
    private static final int SAMPLE_ROWS = 200;

    /** Of two that do equally well, the first is taken, since values hold commas more often than tabs. */
    private static final List<String> SEPARATORS = List.of("\t", ";", "|", ",");

    private record Row(long line, List<String> fields, int extent) {
        long filled() {
            return fields.stream().filter(field -> !field.isBlank()).count();
        }

        boolean isAllWords() {
            return fields.stream().noneMatch(field -> isNumber(field) || isDate(field));
        }
    }

    /** The first records as one separator cuts them. Most of those that it cuts at all have {@code width} fields. */
    private record Sample(String separator, List<Row> rows, int width, long agreeing) {}

    /** Null for a file with no record. */
    static @Nullable SheetLayout of(InputFile file, LooseOptions options) {
        String given = options.given.has("sep") ? options.given.text("sep", "").replace("\\t", "\t") : null;
        if (given != null && (given.isEmpty() || given.contains("\n"))) {
            throw options.given.invalid("sep", "at least one character, and no line break");
        }
        Sample sample = given != null ? sample(file, options, given) : bestSample(file, options);
        List<Row> rows = sample.rows;
        if (rows.isEmpty()) {
            try (SheetRows again = new SheetRows(file, options, sample.separator, options.skipRows, false)) {
                // This raises what spoiled the sample, if anything did.
                again.next();
            }
            return null;
        }
        boolean hasHeader = options.given.flag("header", true);
        int titles = hasHeader && !options.given.has("skipRows") ? countTitles(rows) : 0;
        Row first = rows.get(titles);
        if (titles > 0 && !rows.get(0).fields.get(0).matches("(?i)sep=.?")) {
            options.warnings.add(
                    Condition.LINES_SKIPPED,
                    "The header of " + file.location() + " was found at line " + first.line
                            + ", and what is above it was" + " skipped. To choose the line yourself, add skipRows.",
                    1);
        }
        if (!options.given.has("header")) {
            requireNames(file, first, rows.get(Math.min(titles + 1, rows.size() - 1)));
        }
        boolean padded = first.extent > 1
                && first.fields.subList(1, first.extent).stream().allMatch(field -> field.startsWith(" "));
        return new SheetLayout(
                sample.separator,
                Math.toIntExact(first.line - 1),
                options.given.flag("trim", padded),
                hasHeader ? first.fields : List.of(),
                first.fields.size());
    }

    private static Sample bestSample(InputFile file, LooseOptions options) {
        List<Sample> samples = SEPARATORS.stream()
                .map(separator -> sample(file, options, separator))
                .toList();
        Sample best = samples.get(0);
        for (Sample sample : samples) {
            if (sample.agreeing > best.agreeing || (sample.agreeing == best.agreeing && sample.width > best.width)) {
                best = sample;
            }
        }
        return best.agreeing > 0 ? best : samples.get(SEPARATORS.indexOf(","));
    }

    private static Sample sample(InputFile file, LooseOptions options, String separator) {
        List<Row> rows = new ArrayList<>();
        try (SheetRows records = new SheetRows(file, options, separator, options.skipRows, false)) {
            while (rows.size() < SAMPLE_ROWS && records.next()) {
                rows.add(new Row(records.line(), List.of(records.fields), SheetRows.extent(records.fields)));
            }
        } catch (SkepException e) {
            // Quotes are out of place under a wrong separator. Under the right one, the full read reports them.
            if (!e.is(Condition.MALFORMED_RECORD_IN_PARSING)) {
                throw e;
            }
        }
        int width = commonest(rows.stream().map(row -> row.fields.size()));
        List<Row> table = rows.stream().dropWhile(row -> row.fields.size() == 1).toList();
        long agreeing = table.stream().filter(row -> row.fields.size() == width).count();
        long uncut = table.stream().filter(row -> row.fields.size() == 1).count();
        // In a file of one column, some values may hold what looks like a separator.
        boolean stray = table.size() < rows.size() && (agreeing < 2 || 2 * uncut >= agreeing);
        return stray ? new Sample(separator, rows, 1, 0) : new Sample(separator, rows, width, agreeing);
    }

    /** The commonest of the counts above 1, and of those that tie the greatest; or else 1. */
    private static int commonest(Stream<Integer> counts) {
        return counts
                .filter(count -> count > 1)
                .collect(Collectors.groupingBy(count -> count, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(1);
    }

    /** A title is narrower than the table, and above a row of words that has the table's width. */
    private static int countTitles(List<Row> rows) {
        int usual = commonest(rows.stream().map(Row::extent));
        int titles = 0;
        while (titles < rows.size() && rows.get(titles).extent < usual) {
            titles++;
        }
        if (titles == 0) {
            return hasWideTitle(rows) ? 1 : 0;
        }
        if (titles == rows.size()
                || (titles == rows.size() - 1 && rows.get(0).fields.size() == 1 && rows.get(titles).extent < 3)) {
            return 0;
        }
        Row header = rows.get(titles);
        List<Row> above = rows.subList(0, titles);
        boolean slight = above.stream().allMatch(row -> row.filled() == 1 || 2 * row.filled() <= usual);
        boolean setApart = header.line > rows.get(titles - 1).line + 1;
        boolean headsData = titles + 1 < rows.size() && !rows.get(titles + 1).isAllWords();
        boolean plausible = header.isAllWords()
                ? slight || setApart || headsData
                : slight && usual > 2 && rows.get(0).filled() == 1;
        // Below one name, "Paris, France" is more likely a value that lacks its quotes.
        boolean unquoted = usual == 2 && !setApart && header.fields.get(1).startsWith(" ") && !headsData;
        return plausible && !unquoted ? titles : 0;
    }

    /** Over one or two columns, a title is as wide as the table. It is then set apart, or holds a date. */
    private static boolean hasWideTitle(List<Row> rows) {
        if (rows.size() < 3 || rows.get(1).extent > 2 || rows.get(1).filled() < rows.get(2).extent) {
            return false;
        }
        boolean setApart = rows.get(1).line > rows.get(0).line + 1 && rows.get(2).line == rows.get(1).line + 1;
        return rows.get(1).isAllWords()
                && !rows.get(2).isAllWords()
                && (setApart || rows.get(0).fields.stream().skip(1).anyMatch(SheetLayout::isDate));
    }

    /** A number or a date above another is more likely a value than a name, unless it is a year. */
    private static void requireNames(InputFile file, Row first, Row next) {
        for (int i = 0; i < Math.min(first.extent, next.extent); i++) {
            String name = first.fields.get(i);
            String below = next.fields.get(i);
            boolean year = i > 0
                    && name.strip().matches("(19|20)\\d\\d")
                    && !below.strip().matches("(19|20)\\d\\d");
            if ((isNumber(name) && isNumber(below) && !year) || (isDate(name) && isDate(below))) {
                throw Condition.UNABLE_TO_INFER_SCHEMA.error(
                        "At line " + first.line + " of " + file.location() + ", column "
                                + (i + 1) + " of the header is " + MalformedRows.shown(name)
                                + ", which looks like a value. If the file has no"
                                + " header, add header => false; if this is one, add header => true; if it is further down, add skipRows.");
            }
        }
    }

    private static boolean isNumber(String field) {
        return WrittenNumber.of(field.strip()) != WrittenNumber.NONE
                && field.chars().anyMatch(Character::isDigit);
    }

    private static boolean isDate(String field) {
        return WrittenDate.of(field.strip()) != null;
    }
}
