package dev.skep.engine.format.textfile;

import dev.skep.engine.format.FileFormat;
import dev.skep.engine.format.FormatContext;
import dev.skep.engine.format.FormatProvider;
import dev.skep.engine.format.HiveClasses;
import dev.skep.engine.format.json.JsonFormat;
import dev.skep.engine.format.lines.SparkText;
import dev.skep.engine.format.lines.TextCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The registry's entry for {@code STORED AS TEXTFILE}. */
public final class TextFileProvider implements FormatProvider {
    private static final List<String> IGNORED_BY_SPARK = List.of(
            "skip.header.line.count",
            "skip.footer.line.count",
            "textinputformat.record.delimiter",
            "hive.lazysimple.extended_boolean_literal");

    @Override
    public String name() {
        return "textfile";
    }

    @Override
    public FileFormat open(FormatContext context) {
        return Serde.of(context.options()) == Serde.JSON
                ? JsonFormat.serde(context, !Serde.isHCatalogs(context.options()))
                : new HiveTextFormat(context);
    }

    @Override
    public boolean has(Trait trait) {
        return trait == Trait.NEEDS_DECLARED_COLUMNS;
    }

    @Override
    public Optional<HiveClasses> hiveClasses() {
        List<String> serdes = Serde.allClassNames();
        return Optional.of(new HiveClasses(
                serdes.get(0),
                "org.apache.hadoop.mapred.TextInputFormat",
                "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
                serdes.subList(1, serdes.size())));
    }

    @Override
    public boolean readsByPosition(Map<String, String> options) {
        return Serde.of(options) != Serde.JSON;
    }

    @Override
    public List<String> sparkObstacles(String table, Map<String, String> options) {
        List<String> found = new ArrayList<>();
        if (Serde.of(options) != Serde.DELIMITED) {
            found.add("Spark lacks the serde of " + table + ", or gives its columns other types");
        }
        for (String key : IGNORED_BY_SPARK) {
            if (!options.getOrDefault(key, "0").matches("0|false")) {
                found.add("Spark ignores the " + key + " of " + table);
            }
        }
        return found;
    }

    @Override
    public Optional<String> sparkWriteObstacle(String table, Map<String, String> options, boolean holdsStrings) {
        boolean escapes =
                options.containsKey("escape.delim") && Boolean.parseBoolean(options.get("serialization.escape.crlf"));
        return SparkText.unescapedStrings(table, holdsStrings && !escapes);
    }

    @Override
    public Map<String, String> sparkSettings(Map<String, String> options) {
        String codec = hadoopCodec(TextCodec.chosenForHive(options));
        return codec.isEmpty()
                ? Map.of("hive.exec.compress.output", "false")
                : Map.of(
                        "hive.exec.compress.output",
                        "true",
                        "mapreduce.output.fileoutputformat.compress.codec",
                        "org.apache.hadoop.io.compress." + codec);
    }

    private static String hadoopCodec(TextCodec codec) {
        return switch (codec) {
            case NONE -> "";
            case GZIP -> "GzipCodec";
            case DEFLATE -> "DefaultCodec";
            case ZSTD -> "ZStandardCodec";
            case BZIP2 -> "BZip2Codec";
            case SNAPPY -> "SnappyCodec";
            case LZ4 -> "Lz4Codec";
        };
    }
}
