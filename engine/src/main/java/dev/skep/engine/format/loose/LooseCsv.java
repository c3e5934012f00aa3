package dev.skep.engine.format.loose;

import static java.util.Objects.requireNonNull;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.connector.Filter;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.Warnings;
import dev.skep.engine.format.lines.MalformedRows;
import dev.skep.engine.format.lines.RecordBatches;
import dev.skep.engine.storage.InputFile;
import dev.skep.engine.vector.BatchStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Delimited files as people save them. Columns match by name among files, and take their types from every value. */
final class LooseCsv extends LooseFormat {
    private static final class Column {
        final String name;
        final ValueSurvey survey;
        final Map<String, Integer> fieldInFile = new HashMap<>();
        boolean named;

        Column(String name, ValueSurvey survey) {
            this.name = name;
            this.survey = survey;
        }
    }

    private final Map<String, Sheet> sheets = new LinkedHashMap<>();
    private final Map<String, Column> columns = new LinkedHashMap<>();

    LooseCsv(LooseOptions options) {
        super(options);
    }

    @Override
    public boolean supports(DataType type) {
        return !type.kind().isNested() && type.kind() != DataType.Kind.VOID;
    }

    @Override
    public List<Field> inferColumns(List<InputFile> files) {
        for (InputFile file : files) {
            SheetLayout layout = SheetLayout.of(file, options);
            if (layout != null) {
                Sheet sheet = new Sheet(file, layout, options);
                sheets.put(file.location(), sheet);
                observe(sheet, match(file.location(), sheet));
            }
        }
        // Spreadsheets write separators for cells that were merely touched.
        columns.values().removeIf(column -> !column.named && !column.survey.hasValues());
        if (columns.isEmpty()) {
            throw Condition.UNABLE_TO_INFER_SCHEMA.error(files.get(0).location() + " has no header and no rows.");
        }
        warnOfMissingColumns();
        ValueSurvey.compare(
                columns.values().stream().map(column -> column.survey).toList(),
                sheets.values().stream().anyMatch(Sheet::hasSemicolons));
        return options.declare(columns.values().stream()
                .map(column -> new Field(column.name, column.survey.type()))
                .toList());
    }

    @Override
    ValueSurvey survey(String column) {
        return requireNonNull(columns.get(column)).survey;
    }

    private List<Column> match(String location, Sheet sheet) {
        Set<String> own = Set.copyOf(sheet.names);
        List<String> open = new ArrayList<>(columns.keySet());
        open.removeIf(own::contains);
        List<Column> matched = new ArrayList<>();
        for (String name : sheet.names) {
            int alike = open.isEmpty() || columns.containsKey(name) ? -1 : LooseNames.find(open, name);
            Column column = columns.computeIfAbsent(
                    alike < 0 ? name : open.remove(alike), key -> new Column(key, new ValueSurvey(options)));
            column.named |= sheet.isNamed(matched.size());
            column.fieldInFile.put(location, matched.size());
            matched.add(column);
        }
        return matched;
    }

    private void observe(Sheet sheet, List<Column> matched) {
        MalformedRows malformed = new MalformedRows(options.mode, new Warnings());
        try (SheetRows rows = sheet.rows()) {
            Supplier<String> place = rows::place;
            while (rows.next()) {
                rows.requireDecoded(sheet.names);
                if (sheet.repeatsHeader(rows.fields)
                        || !(sheet.hasWidth(rows.fields) || malformed.keeps(() -> sheet.describeWidth(rows)))) {
                    continue;
                }
                for (int field = 0; field < matched.size(); field++) {
                    String value = sheet.value(rows.fields, field);
                    if (value != null) {
                        matched.get(field).survey.observeField(value, place);
                    }
                }
            }
        }
    }

    private void warnOfMissingColumns() {
        for (Column column : columns.values()) {
            sheets.keySet().stream()
                    .filter(location -> !column.fieldInFile.containsKey(location))
                    .forEach(location -> options.warnings.add(
                            Condition.COLUMNS_DIFFER,
                            location + " has no column `" + column.name + "`, which is NULL in its rows.",
                            1));
        }
    }

    @Override
    public BatchStream read(
            InputFile file, long start, long end, List<Field> stored, List<Field> wanted, List<Filter> filters) {
        Sheet sheet = sheets.get(file.location());
        return sheet == null
                ? BatchStream.of(List.of())
                : new Reader(
                        file,
                        sheet,
                        wanted,
                        wanted.stream()
                                .map(field -> requireNonNull(columns.get(field.name())))
                                .toList());
    }

    private final class Reader extends RecordBatches {
        private final String location;
        private final Sheet sheet;
        private final List<Field> wanted;
        private final int[] fields;
        private final List<ExactParser> parsers = new ArrayList<>();
        private final SheetRows rows;
        private String lastLabel = "";

        Reader(InputFile file, Sheet sheet, List<Field> wanted, List<Column> sources) {
            super(wanted, new MalformedRows(options.mode, options.warnings));
            location = file.location();
            this.sheet = sheet;
            this.wanted = wanted;
            fields = sources.stream()
                    .mapToInt(column -> column.fieldInFile.getOrDefault(file.location(), -1))
                    .toArray();
            for (int i = 0; i < fields.length; i++) {
                parsers.add(new ExactParser(wanted.get(i).type(), sources.get(i).survey, options));
            }
            rows = sheet.rows();
        }

        @Override
        protected int advance() {
            while (rows.next()) {
                if (!sheet.repeatsHeader(rows.fields)) {
                    lastLabel = rows.fields[0];
                    int size = 0;
                    for (String field : rows.fields) {
                        size += field.length();
                    }
                    return size;
                }
                options.warnings.add(
                        Condition.LINES_SKIPPED, "The header comes again at " + rows.place() + ", and was skipped.", 1);
            }
            if (options.footerRows == 0 && lastLabel.strip().matches("(?i)((grand )?totals?|sum):?")) {
                options.warnings.add(
                        Condition.TOTAL_ROW_READ,
                        "The last row of " + location + " starts with '" + lastLabel
                                + "', and was read as data. To leave it out, add skipFooter => 1.",
                        1);
            }
            return -1;
        }

        @Override
        protected boolean appendRecord() {
            int bad = -1;
            for (int i = 0; i < fields.length; i++) {
                String value = sheet.value(rows.fields, fields[i]);
                if (value == null || !parsers.get(i).append(value, columns.get(i))) {
                    columns.get(i).appendNull();
                    bad = bad < 0 && value != null ? i : bad;
                }
            }
            if (!sheet.hasWidth(rows.fields)) {
                return malformed.keeps(() -> sheet.describeWidth(rows));
            }
            int column = bad;
            return column < 0 || malformed.keeps(() -> describe(column));
        }

        private String describe(int column) {
            String value = rows.fields[fields[column]];
            Field field = wanted.get(column);
            return "At " + rows.place() + ", the value " + MalformedRows.shown(value) + " of column `" + field.name()
                    + "` cannot be read as " + field.type() + "."
                    + parsers.get(column).advice(value, field.name());
        }

        @Override
        protected void closeFile() {
            rows.close();
        }
    }
}
