package dev.skep.engine.catalog;

import dev.skep.engine.format.orc.OrcFormat;
import dev.skep.engine.format.parquet.ParquetFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The classes by which Hive knows a file format. */
public enum HiveFormat {
    TEXTFILE(
            "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
            "org.apache.hadoop.mapred.TextInputFormat",
            "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat"),
    PARQUET(
            "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
            "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
            "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat"),
    ORC(
            "org.apache.hadoop.hive.ql.io.orc.OrcSerde",
            "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat",
            "org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat");

    public final String serde;
    public final String inputFormat;
    public final String outputFormat;

    HiveFormat(String serde, String inputFormat, String outputFormat) {
        this.serde = serde;
        this.inputFormat = inputFormat;
        this.outputFormat = outputFormat;
    }

    public String provider() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The settings under which Hive 2.3 and 3.1 can read a table's files. They apply unless the user sets others. */
    public Map<String, String> defaults() {
        return switch (this) {
            case TEXTFILE -> Map.of();
            case PARQUET -> Map.of(ParquetFormat.LEGACY_FORMAT, "true", ParquetFormat.TIMESTAMP_TYPE, "INT96");
            case ORC -> Map.of(OrcFormat.SESSION_CODEC, "snappy");
        };
    }

    public static Optional<HiveFormat> ofProvider(String provider) {
        return Stream.of(values())
                .filter(format -> format.provider().equals(provider))
                .findFirst();
    }
}
