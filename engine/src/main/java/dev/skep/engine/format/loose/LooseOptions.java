package dev.skep.engine.format.loose;

import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.Suggestions;
import dev.skep.engine.error.Warnings;
import dev.skep.engine.format.FormatContext;
import dev.skep.engine.format.lines.MalformedRows;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.function.document.Options;
import dev.skep.engine.function.document.SchemaText;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The options of {@code read_files}, checked. An unknown one is refused. */
public final class LooseOptions {
    private static final List<String> KEYS = List.of(
            "format",
            "schema",
            "inferSchema",
            "header",
            "skipRows",
            "skipFooter",
            "sep",
            "quote",
            "escape",
            "comment",
            "trim",
            "encoding",
            "nullValue",
            "decimalSeparator",
            "dateFormat",
            "timestampFormat",
            "timeZone",
            "mode",
            "multiLine",
            "pathGlobFilter",
            "recursiveFileLookup");
    private static final Map<String, String> SYNONYMS =
            Map.of("delimiter", "sep", "separator", "sep", "charset", "encoding");

    private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    final Options given;
    final Charset charset;
    final MalformedRows.Mode mode;
    final ZoneId zone;
    final Warnings warnings;
    final List<Field> schema;
    final boolean infersTypes;
    final @Nullable String nullValue;
    final int skipRows;
    final int footerRows;

    /** A point, a comma, or 0 if it is not given. */
    final char decimalSeparator;

    public LooseOptions(FormatContext context) {
        context.options().forEach((name, value) -> {
            int known = LooseNames.find(KEYS, SYNONYMS.getOrDefault(name.toLowerCase(Locale.ROOT), name));
            if (known < 0) {
                throw Condition.UNRECOGNIZED_PARAMETER_NAME.error(
                        "`read_files` has no option `" + name + "`." + Suggestions.didYouMean(name, KEYS));
            }
            if (values.put(KEYS.get(known), value) != null) {
                throw Condition.INVALID_OPTIONS.error(
                        "The option " + KEYS.get(known) + " of `read_files` is given twice.");
            }
        });
        given = new Options("`read_files`", values, context.zone());
        charset = given.charset("encoding");
        mode = MalformedRows.Mode.of(given, MalformedRows.Mode.FAILFAST);
        zone = given.zone();
        warnings = context.warnings();
        schema = given.has("schema") ? SchemaText.columns(given.text("schema", "")) : List.of();
        infersTypes = given.flag("inferSchema", true);
        nullValue = values.get("nullValue");
        skipRows = count("skipRows");
        footerRows = count("skipFooter");
        decimalSeparator = given.character("decimalSeparator", '\0');
        if (".,\0".indexOf(decimalSeparator) < 0) {
            throw given.invalid("decimalSeparator", "'.' or ','");
        }
    }

    private int count(String key) {
        String text = given.text(key, "0");
        if (!text.matches("\\d{1,9}")) {
            throw given.invalid(key, "a count");
        }
        return Integer.parseInt(text);
    }

    /** The options under their usual names. */
    public Map<String, String> asMap() {
        return Collections.unmodifiableMap(values);
    }

    /** For a format that holds its own names and types. */
    public void refuseTextOptions(String format) {
        for (String key : values.keySet()) {
            if (!List.of("format", "pathGlobFilter", "recursiveFileLookup").contains(key)) {
                throw Condition.INVALID_OPTIONS.error(
                        "The option " + key + " of `read_files` does not apply to " + format + " files.");
            }
        }
    }

    /** The columns, with the types that the option {@code schema} gives to those that it names. */
    List<Field> declare(List<Field> inferred) {
        List<Field> columns = new ArrayList<>(inferred);
        List<String> names = Field.names(inferred);
        for (Field declared : schema) {
            int position = LooseNames.find(names, declared.name());
            if (position < 0) {
                throw Condition.UNRESOLVED_COLUMN.subclassError(
                        "WITH_SUGGESTION",
                        "The option schema names `" + declared.name() + "`, which the files lack."
                                + Suggestions.didYouMean(declared.name(), names));
            }
            columns.set(position, new Field(names.get(position), Coercion.unbounded(declared.type())));
        }
        return columns;
    }
}
