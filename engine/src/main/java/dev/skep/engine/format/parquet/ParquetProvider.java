package dev.skep.engine.format.parquet;

import dev.skep.engine.config.SessionSettings;
import dev.skep.engine.format.FileFormat;
import dev.skep.engine.format.FormatContext;
import dev.skep.engine.format.FormatProvider;
import dev.skep.engine.format.HiveClasses;
import dev.skep.engine.format.parquet.write.WriteOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Parquet's entry in the registry. */
public final class ParquetProvider implements FormatProvider {

    @Override
    public String name() {
        return "parquet";
    }

    @Override
    public FileFormat open(FormatContext context) {
        return new ParquetFormat(context);
    }

    @Override
    public boolean has(Trait trait) {
        return trait == Trait.SELF_DESCRIBING;
    }

    @Override
    public List<String> extensions() {
        return List.of("parquet", "parq");
    }

    @Override
    public Optional<HiveClasses> hiveClasses() {
        return Optional.of(new HiveClasses(
                "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
                "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
                "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat"));
    }

    @Override
    public Map<String, String> hiveDefaults() {
        return Map.of(WriteOptions.LEGACY_FORMAT, "true", WriteOptions.TIMESTAMP_TYPE, "INT96");
    }

    /** Timestamps must not be cut to milliseconds. */
    @Override
    public Map<String, String> rewriteOptions(Map<String, String> options) {
        return options.getOrDefault(WriteOptions.TIMESTAMP_TYPE, "").strip().equalsIgnoreCase("TIMESTAMP_MILLIS")
                ? SessionSettings.ignoringCase(options, Map.of(WriteOptions.TIMESTAMP_TYPE, "TIMESTAMP_MICROS"))
                : options;
    }
}
