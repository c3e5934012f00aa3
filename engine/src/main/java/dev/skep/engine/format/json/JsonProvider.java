package dev.skep.engine.format.json;

import dev.skep.engine.format.FileFormat;
import dev.skep.engine.format.FormatContext;
import dev.skep.engine.format.FormatProvider;
import dev.skep.engine.format.lines.SparkText;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** JSON's entry in the registry. */
public final class JsonProvider implements FormatProvider {

    @Override
    public String name() {
        return "json";
    }

    @Override
    public FileFormat open(FormatContext context) {
        return new JsonFormat(context);
    }

    @Override
    public List<String> extensions() {
        return List.of("json", "jsonl", "ndjson");
    }

    @Override
    public Optional<String> sparkWriteObstacle(String table, Map<String, String> options, boolean holdsStrings) {
        return Boolean.parseBoolean(options.get("multiLine"))
                ? Optional.of("Spark would write " + table + " as lines, of which multiLine reads only the first")
                : Optional.empty();
    }

    @Override
    public void adjustSparkOptions(Map<String, String> options, boolean fillsMissing) {
        // Spark writes a record to a line in any case, and the count must find them all.
        options.remove("multiLine");
        if (fillsMissing) {
            options.put("ignoreNullFields", "false");
        }
        SparkText.keepMicroseconds(options);
    }
}
