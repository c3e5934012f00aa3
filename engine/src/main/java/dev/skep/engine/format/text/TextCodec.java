package dev.skep.engine.format.text;

import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import dev.skep.engine.error.Condition;
import dev.skep.engine.storage.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.InflaterInputStream;

/** The compression of a whole text file, which its name's ending tells. */
public enum TextCodec {
    NONE(""),
    GZIP(".gz"),
    DEFLATE(".deflate"),
    ZSTD(".zst");

    private static final int BUFFER_BYTES = 1 << 16;
    private static final List<String> UNSUPPORTED_ENDINGS = List.of(".bz2", ".lz4", ".lzo", ".snappy", ".zstd");

    private final String ending;

    TextCodec(String ending) {
        this.ending = ending;
    }

    /** The codec that the option {@code compression} names. */
    public static TextCodec chosen(Map<String, String> options) {
        String name = options.getOrDefault("compression", options.getOrDefault("codec", "none"));
        return Arrays.stream(values())
                .filter(codec ->
                        codec.name().equalsIgnoreCase(name) || (codec == NONE && name.equalsIgnoreCase("uncompressed")))
                .findFirst()
                .orElseThrow(() -> Condition.CODEC_NOT_AVAILABLE.error(
                        "Text cannot be compressed as '" + name + "'. Use gzip, deflate, zstd or none."));
    }

    public static TextCodec of(InputFile file) {
        if (UNSUPPORTED_ENDINGS.stream().anyMatch(file.location()::endsWith)) {
            throw Condition.UNSUPPORTED_FEATURE.error(
                    "The compression of " + file.location() + " is not supported. Use gzip, deflate, zstd or none.");
        }
        return Stream.of(GZIP, DEFLATE, ZSTD)
                .filter(codec -> file.location().endsWith(codec.ending))
                .findFirst()
                .orElse(NONE);
    }

    public String ending() {
        return ending;
    }

    InputStream decompress(InputStream in) throws IOException {
        return switch (this) {
            case NONE -> in;
            case GZIP -> new GZIPInputStream(in, BUFFER_BYTES);
            case DEFLATE -> new InflaterInputStream(in);
            case ZSTD -> new ZstdInputStream(in);
        };
    }

    OutputStream compress(OutputStream out) throws IOException {
        return switch (this) {
            case NONE -> out;
            case GZIP -> new GZIPOutputStream(out, BUFFER_BYTES);
            case DEFLATE -> new DeflaterOutputStream(out);
            case ZSTD -> new ZstdOutputStream(out);
        };
    }
}
