package dev.skep.engine.command.context;

import dev.skep.engine.catalog.HiveFormat;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.error.Condition;
import dev.skep.engine.format.text.Serde;
import dev.skep.engine.sql.Statement;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The formats that STORED AS and ROW FORMAT can name, by a word or by Hive's classes. */
public enum HiveStorage {
    TEXTFILE(HiveFormat.TEXTFILE),
    PARQUET(HiveFormat.PARQUET),
    ORC(HiveFormat.ORC);

    public final String serde;
    public final String inputFormat;
    public final String outputFormat;

    HiveStorage(HiveFormat classes) {
        serde = classes.serde;
        inputFormat = classes.inputFormat;
        outputFormat = classes.outputFormat;
    }

    public static HiveStorage of(Statement.@Nullable StoredAs storedAs, Statement.@Nullable RowFormat rowFormat) {
        HiveStorage storage = storedAs == null ? TEXTFILE : of(storedAs);
        boolean byClasses = storedAs != null && storedAs.format() == null;
        String serde = rowFormat == null ? null : rowFormat.serde();
        if (rowFormat != null && storage != TEXTFILE && (serde == null || !byClasses)) {
            throw Condition.INVALID_TABLE_DEFINITION.error("This ROW FORMAT goes only with STORED AS TEXTFILE.");
        }
        if (serde != null && storage != TEXTFILE && !serde.equals(storage.serde)) {
            throw Condition.UNSUPPORTED_FEATURE.error(
                    "Skep does not support the serde " + serde + " over " + storage + " files.");
        }
        return storage;
    }

    /** The statement's clause, or for one that names no format, that which Hive's settings stand for. */
    public static Statement.@Nullable StoredAs storedAs(Statement.CreateTable statement, Map<String, String> settings) {
        if (statement.storedAs() != null || statement.using() != null || statement.rowFormat() != null) {
            return statement.storedAs();
        }
        String managed = statement.location() == null ? settings.get("hive.default.fileformat.managed") : null;
        String format =
                managed == null || managed.equalsIgnoreCase("none") ? settings.get("hive.default.fileformat") : managed;
        return format == null ? null : new Statement.StoredAs(format, null, null);
    }

    /** The options that a ROW FORMAT clause gives a table of this provider. */
    public static Map<String, String> options(String provider, Statement.@Nullable RowFormat rowFormat) {
        if (rowFormat == null) {
            return Map.of();
        }
        Map<String, String> options = new LinkedHashMap<>(rowFormat.properties());
        String serde = rowFormat.serde();
        if (serde != null && TEXTFILE.name().equalsIgnoreCase(provider) && Serde.named(serde) != Serde.DELIMITED) {
            options.put(Serde.KEY, serde);
        }
        return options;
    }

    /** For a table that is STORED AS, or in a format that Hive has too. */
    public static HiveStorage of(TableDefinition table) {
        return valueOf(table.provider().toUpperCase(Locale.ROOT));
    }

    /** All serdes but those of Parquet and ORC read lines of text. */
    public static HiveStorage ofSerde(String serde) {
        return Stream.of(PARQUET, ORC)
                .filter(storage -> storage.serde.equals(serde))
                .findFirst()
                .orElse(TEXTFILE);
    }

    public static String serdeOf(TableDefinition table) {
        return table.options().getOrDefault(Serde.KEY, of(table).serde);
    }

    public static Map<String, String> serdeProperties(TableDefinition table) {
        Map<String, String> properties = new TreeMap<>(table.options());
        properties.remove(Serde.KEY);
        return properties;
    }

    private static HiveStorage of(Statement.StoredAs clause) {
        for (HiveStorage storage : values()) {
            if (storage.name().equalsIgnoreCase(clause.format())
                    || (storage.inputFormat.equals(clause.inputFormat())
                            && storage.outputFormat.equals(clause.outputFormat()))) {
                return storage;
            }
        }
        String named = clause.format() != null
                ? clause.format()
                : "INPUTFORMAT '" + clause.inputFormat() + "' OUTPUTFORMAT '" + clause.outputFormat() + "'";
        throw Condition.UNSUPPORTED_FEATURE.error(
                "Skep does not support STORED AS " + named + ". Use PARQUET, ORC or TEXTFILE.");
    }
}
