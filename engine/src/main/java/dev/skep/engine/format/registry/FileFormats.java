package dev.skep.engine.format.registry;

import dev.skep.engine.format.FormatProvider;
import dev.skep.engine.format.HiveClasses;
import dev.skep.engine.format.csv.CsvProvider;
import dev.skep.engine.format.json.JsonProvider;
import dev.skep.engine.format.orc.OrcProvider;
import dev.skep.engine.format.parquet.ParquetProvider;
import dev.skep.engine.format.text.PlainTextProvider;
import dev.skep.engine.format.textfile.TextFileProvider;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** The file formats. To add one, add its provider to {@link #ALL}. */
public final class FileFormats {
    /** What Hive's syntax means when it names no format. */
    public static final FormatProvider HIVE_DEFAULT = new TextFileProvider();

    public static final List<FormatProvider> ALL = List.of(
            new ParquetProvider(),
            new OrcProvider(),
            new CsvProvider(),
            new JsonProvider(),
            new PlainTextProvider(),
            HIVE_DEFAULT);

    private FileFormats() {}

    /** Empty if no format has this name, in any case. The name may then be a connector's. */
    public static Optional<FormatProvider> named(String name) {
        for (FormatProvider format : ALL) {
            if (format.name().equalsIgnoreCase(name)) {
                return Optional.of(format);
            }
        }
        return Optional.empty();
    }

    public static Optional<FormatProvider> withExtension(String extension) {
        return ALL.stream()
                .filter(format -> format.extensions().contains(extension))
                .findFirst();
    }

    /** The first format that Hive has, with classes that pass this test. */
    public static Optional<FormatProvider> withHiveClasses(Predicate<HiveClasses> test) {
        return ALL.stream()
                .filter(format -> format.hiveClasses().filter(test).isPresent())
                .findFirst();
    }

    public static List<String> names() {
        return ALL.stream().map(FormatProvider::name).toList();
    }

    /** For a message: the formats that pass a test, each as it is spelled there, as in "a, b or c". */
    public static String alternatives(Predicate<FormatProvider> test, UnaryOperator<String> spelling) {
        List<String> names = ALL.stream()
                .filter(test)
                .map(format -> spelling.apply(format.name()))
                .toList();
        return String.join(", ", names.subList(0, names.size() - 1)) + " or " + names.get(names.size() - 1);
    }
}
