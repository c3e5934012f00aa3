package dev.skep.engine.format.text;

import dev.skep.engine.error.Condition;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The Hive serdes that a TEXTFILE may have. Its option {@link #KEY} names any but the first. */
public enum Serde {
    DELIMITED("org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"),
    OPEN_CSV("org.apache.hadoop.hive.serde2.OpenCSVSerde"),
    JSON("org.apache.hadoop.hive.serde2.JsonSerDe", "org.apache.hive.hcatalog.data.JsonSerDe");

    public static final String KEY = "serialization.lib";

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> classNames;

    Serde(String... classNames) {
        this.classNames = List.of(classNames);
    }

    public static Serde of(Map<String, String> options) {
        String name = options.get(KEY);
        return name == null ? DELIMITED : named(name);
    }

    /** Whether the serde is HCatalog's for JSON, whose readers take a BINARY value for text and not for Base64. */
    public static boolean isHCatalogs(Map<String, String> options) {
        return JSON.classNames.get(1).equals(options.get(KEY));
    }

    public static boolean isKnown(String className) {
        return Arrays.stream(values()).anyMatch(serde -> serde.classNames.contains(className));
    }

    public static Serde named(String className) {
        return Arrays.stream(values())
                .filter(serde -> serde.classNames.contains(className))
                .findFirst()
                .orElseThrow(() ->
                        Condition.UNSUPPORTED_FEATURE.error("Skep does not support the serde " + className + "."));
    }
}
