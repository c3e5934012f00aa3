package dev.skep.engine.format.csv;

import dev.skep.engine.format.FileFormat;
import dev.skep.engine.format.FormatContext;
import dev.skep.engine.format.FormatProvider;
import dev.skep.engine.format.lines.SparkText;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** CSV's entry in the registry. */
public final class CsvProvider implements FormatProvider {

    @Override
    public String name() {
        return "csv";
    }

    @Override
    public FileFormat open(FormatContext context) {
        return new CsvFormat(context);
    }

    @Override
    public List<String> extensions() {
        return List.of("csv", "tsv", "tab", "psv", "txt");
    }

    @Override
    public boolean readsByPosition(Map<String, String> options) {
        return true;
    }

    @Override
    public Optional<String> sparkWriteObstacle(String table, Map<String, String> options, boolean holdsStrings) {
        return SparkText.unescapedStrings(table, holdsStrings && !Boolean.parseBoolean(options.get("multiLine")));
    }

    @Override
    public void adjustSparkOptions(Map<String, String> options, boolean fillsMissing) {
        // So that the count takes a quoted line break for what it is.
        options.put("multiLine", "true");
        options.putIfAbsent("ignoreLeadingWhiteSpace", "false");
        options.putIfAbsent("ignoreTrailingWhiteSpace", "false");
        SparkText.keepMicroseconds(options);
    }
}
