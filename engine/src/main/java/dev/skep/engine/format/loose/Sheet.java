package dev.skep.engine.format.loose;

import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import dev.skep.engine.format.lines.MalformedRows;
import dev.skep.engine.storage.InputFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One delimited file: its layout, and the column that each of its fields belongs to. */
final class Sheet {
    private final InputFile file;
    private final LooseOptions options;
    private final SheetLayout layout;

    /** A name for each field. One that the header lacks is made from its position. */
    final List<String> names = new ArrayList<>();

    private final BitSet named = new BitSet();
    private long recordsAboveFooter = Long.MAX_VALUE;

    Sheet(InputFile file, SheetLayout layout, LooseOptions options) {
        this.file = file;
        this.layout = layout;
        this.options = options;
        List<String> given = Field.names(options.schema);
        if (!layout.header().isEmpty()) {
            try (SheetRows rows = open()) {
                rows.next();
                rows.requireDecoded(List.of());
                given = Arrays.stream(rows.fields).map(LooseNames::tidy).toList();
            }
        }
        if (options.footerRows > 0) {
            recordsAboveFooter = countRecords() - options.footerRows;
        }
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (int i = 0; i < Math.max(layout.width(), given.size()); i++) {
            String written = i < given.size() ? given.get(i) : "";
            named.set(i, !written.isEmpty() || layout.header().isEmpty());
            String base = written.isEmpty() ? "_c" + i : written;
            String name = base;
            for (int repeat = 2; !taken.add(name); repeat++) {
                name = base + "_" + repeat;
            }
            if (!name.equals(base)) {
                options.warnings.add(
                        Condition.COLUMNS_DIFFER,
                        "The header of " + file.location() + " repeats `" + base + "`, so column " + (i + 1)
                                + " is named `" + name + "`.",
                        1);
            }
            names.add(name);
        }
    }

    private long countRecords() {
        long count = 0;
        try (SheetRows rows = open()) {
            while (rows.next()) {
                count++;
            }
        }
        return count;
    }

    boolean hasSemicolons() {
        return layout.separator().equals(";");
    }

    boolean isNamed(int field) {
        return named.get(field);
    }

    private SheetRows open() {
        return new SheetRows(file, options, layout.separator(), layout.skippedLines(), layout.trims());
    }

    /** The records below the header. */
    SheetRows rows() {
        SheetRows rows = open();
        rows.recordsLeft = recordsAboveFooter;
        try {
            if (!layout.header().isEmpty()) {
                rows.next();
            }
            return rows;
        } catch (RuntimeException e) {
            rows.close();
            throw e;
        }
    }

    /** Files that were joined into one have their header again further down. */
    boolean repeatsHeader(String[] fields) {
        List<String> header = layout.header();
        boolean same = header.size() > 1 && fields.length == header.size();
        for (int i = 0; same && i < fields.length; i++) {
            same = fields[i].strip().equals(header.get(i).strip());
        }
        return same;
    }

    /** Whether the record has a field for each name, and nothing beyond. */
    boolean hasWidth(String[] fields) {
        return fields.length >= named.length()
                && (fields.length <= names.size() || SheetRows.extent(fields) <= names.size());
    }

    String describeWidth(SheetRows rows) {
        int count = rows.fields.length;
        String start = "The record at " + rows.place() + " has " + count + (count == 1 ? " field" : " fields") + " for "
                + named.length() + (named.length() == 1 ? " column" : " columns") + ": ";
        String separator = "'" + layout.separator().replace("\t", "\\t") + "'";
        return count < named.length()
                ? start + MalformedRows.shown(String.join(layout.separator(), rows.fields)) + " ends before column `"
                        + names.get(count) + "`. To drop such records, add mode => 'DROPMALFORMED' or skipFooter."
                : start + MalformedRows.shown(rows.fields[SheetRows.extent(rows.fields) - 1]) + " lies past column `"
                        + names.get(names.size() - 1) + "`. A value that holds " + separator
                        + " needs quotes. If that is not the separator, add sep; if the header is further down, add skipRows.";
    }

    /** Null for a field that is empty, missing or spelled as the option nullValue. */
    @Nullable
    String value(String[] fields, int field) {
        if (field < 0 || field >= fields.length || fields[field].isEmpty()) {
            return null;
        }
        return options.nullValue != null && options.nullValue.equals(fields[field].strip()) ? null : fields[field];
    }
}
