package dev.skep.engine.format.orc;

import dev.skep.engine.format.FileFormat;
import dev.skep.engine.format.FormatContext;
import dev.skep.engine.format.FormatProvider;
import dev.skep.engine.format.HiveClasses;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** ORC's entry in the registry. */
public final class OrcProvider implements FormatProvider {

    @Override
    public String name() {
        return "orc";
    }

    @Override
    public FileFormat open(FormatContext context) {
        return new OrcFormat(context);
    }

    @Override
    public boolean has(Trait trait) {
        return trait == Trait.SELF_DESCRIBING || trait == Trait.POSITIONAL_IN_TRINO;
    }

    @Override
    public List<String> extensions() {
        return List.of("orc");
    }

    @Override
    public Optional<HiveClasses> hiveClasses() {
        return Optional.of(new HiveClasses(
                "org.apache.hadoop.hive.ql.io.orc.OrcSerde",
                "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat",
                "org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat"));
    }

    @Override
    public Map<String, String> hiveDefaults() {
        return Map.of(OrcFormat.SESSION_CODEC, "snappy");
    }
}
