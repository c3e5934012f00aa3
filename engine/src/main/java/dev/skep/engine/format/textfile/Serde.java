package dev.skep.engine.format.textfile;

import dev.skep.engine.error.Condition;
import dev.skep.engine.format.HiveClasses;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The Hive serdes that a TEXTFILE may have. Its option {@link HiveClasses#SERDE_OPTION} names any but the first. */
enum Serde {
    DELIMITED("org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"),
    OPEN_CSV("org.apache.hadoop.hive.serde2.OpenCSVSerde"),
    JSON("org.apache.hadoop.hive.serde2.JsonSerDe", "org.apache.hive.hcatalog.data.JsonSerDe");

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> classNames;

    Serde(String... classNames) {
        this.classNames = List.of(classNames);
    }

    static Serde of(Map<String, String> options) {
        String name = options.get(HiveClasses.SERDE_OPTION);
        return name == null ? DELIMITED : named(name);
    }

    /** Whether the serde is HCatalog's for JSON, whose readers take a BINARY value for text and not for Base64. */
    static boolean isHCatalogs(Map<String, String> options) {
        return JSON.classNames.get(1).equals(options.get(HiveClasses.SERDE_OPTION));
    }

    /** The usual serde's comes first. */
    static List<String> allClassNames() {
        return Arrays.stream(values())
                .flatMap(serde -> serde.classNames.stream())
                .toList();
    }

    private static Serde named(String className) {
        return Arrays.stream(values())
                .filter(serde -> serde.classNames.contains(className))
                .findFirst()
                .orElseThrow(() ->
                        Condition.UNSUPPORTED_FEATURE.error("Skep does not support the serde " + className + "."));
    }
}
