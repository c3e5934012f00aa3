package dev.skep.engine.sql.parser;

import static java.util.Objects.requireNonNull;

import dev.skep.engine.config.SessionSettings;
import dev.skep.engine.error.Condition;
import dev.skep.engine.format.registry.FileFormats;
import dev.skep.engine.sql.Statement;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a statement's USING, OPTIONS, ROW FORMAT and STORED AS say, with Spark's other spellings taken out. */
record TableSource(
        @Nullable String using,
        Map<String, String> options,
        Statement.@Nullable RowFormat rowFormat,
        Statement.@Nullable StoredAs storedAs) {
    private static final Pattern SPARKS_PACKAGE = Pattern.compile(
            "(?:org\\.apache\\.spark\\.sql\\.(?:execution\\.datasources\\.|hive\\.)?|com\\.databricks\\.spark\\.)([a-z]+)(?:\\.\\w+)?");

    private static final Map<String, String> DELIMITER_CLAUSES = Map.of(
            "fieldDelim",
            "FIELDS",
            "escapeDelim",
            "ESCAPED",
            "collectionDelim",
            "COLLECTION",
            "mapkeyDelim",
            "MAP",
            "lineDelim",
            "LINES");

    TableSource plain() {
        if (using == null) {
            return this;
        }
        if (using.equalsIgnoreCase("hive")) {
            return inHiveSyntax();
        }
        Matcher format = SPARKS_PACKAGE.matcher(using);
        boolean known = format.matches()
                && (format.group(1).equals("jdbc")
                        || FileFormats.named(format.group(1)).isPresent());
        return known ? new TableSource(format.group(1), options, rowFormat, storedAs) : this;
    }

    /** {@code USING hive} gives the two Hive clauses as options. */
    private TableSource inHiveSyntax() {
        Map<String, String> rest = SessionSettings.ignoringCase(options);
        String format = rest.remove("fileFormat");
        String input = rest.remove("inputFormat");
        String output = rest.remove("outputFormat");
        String serde = rest.remove("serde");
        if ((input == null) != (output == null) || (format != null && input != null)) {
            throw Condition.INVALID_OPTIONS.error(
                    "USING hive takes either fileFormat, or both inputFormat and outputFormat.");
        }
        Map<String, String> delimiters = new TreeMap<>();
        DELIMITER_CLAUSES.forEach((option, clause) -> {
            String value = rest.remove(option);
            if (value != null) {
                delimiters.put(requireNonNull(TableClauses.DELIMITER_KEYS.get(clause)), value);
            }
        });
        return new TableSource(
                null,
                rest,
                serde == null && delimiters.isEmpty() ? null : new Statement.RowFormat(serde, delimiters),
                new Statement.StoredAs(format == null && input == null ? "TEXTFILE" : format, input, output));
    }
}
