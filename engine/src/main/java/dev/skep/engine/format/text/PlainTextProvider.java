package dev.skep.engine.format.text;

import dev.skep.engine.format.FileFormat;
import dev.skep.engine.format.FormatContext;
import dev.skep.engine.format.FormatProvider;
import dev.skep.engine.format.lines.SparkText;
import java.util.Map;
import java.util.Optional;

/** The registry's entry for {@code USING text}. */
public final class PlainTextProvider implements FormatProvider {

    @Override
    public String name() {
        return "text";
    }

    @Override
    public FileFormat open(FormatContext context) {
        return new PlainTextFormat(context);
    }

    @Override
    public boolean has(Trait trait) {
        return trait == Trait.SINGLE_COLUMN;
    }

    @Override
    public boolean readsByPosition(Map<String, String> options) {
        return true;
    }

    @Override
    public Optional<String> sparkWriteObstacle(String table, Map<String, String> options, boolean holdsStrings) {
        return SparkText.unescapedStrings(table, holdsStrings);
    }

    @Override
    public void adjustSparkOptions(Map<String, String> options, boolean fillsMissing) {
        options.remove("wholetext");
    }
}
