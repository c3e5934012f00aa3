package dev.skep.engine.format;

import java.util.List;

/**
 * The classes by which Hive knows a file format.
 *
 * @param otherSerdes those that may take the usual serde's place. A table names one in its {@link #SERDE_OPTION}.
 */
public record HiveClasses(String serde, String inputFormat, String outputFormat, List<String> otherSerdes) {
    public static final String SERDE_OPTION = "serialization.lib";

    public HiveClasses(String serde, String inputFormat, String outputFormat) {
        this(serde, inputFormat, outputFormat, List.of());
    }

    public boolean hasSerde(String className) {
        return serde.equals(className) || otherSerdes.contains(className);
    }
}
