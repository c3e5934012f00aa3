package dev.skep.engine.format;

import dev.skep.connector.Field;
import dev.skep.connector.Filter;
import dev.skep.engine.error.Warnings;
import dev.skep.engine.format.registry.FileFormats;
import dev.skep.engine.storage.InputFile;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;

/** Writes and reads files in memory. */
public final class FormatFixture {
    private FormatFixture() {}

    public static FileFormat format(String name, Warnings warnings, String... keysAndValues) {
        Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (int i = 0; i < keysAndValues.length; i += 2) {
            options.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return FileFormats.named(name).orElseThrow().open(new FormatContext(options, ZoneOffset.UTC, warnings));
    }

    public static byte[] write(FileEncoder encoder, List<Batch> batches) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        encoder.begin(out);
        for (Batch batch : batches) {
            encoder.write(batch);
        }
        encoder.end();
        return out.toByteArray();
    }

    /** Reads a file as ranges of {@code step} bytes. */
    public static List<List<Object>> read(
            FileFormat format, InputFile file, long step, List<Field> columns, Filter... filters) {
        List<List<Object>> rows = new ArrayList<>();
        for (long start = 0; start < file.length(); start += step) {
            try (BatchStream batches = format.read(
                    file, start, Math.min(file.length(), start + step), columns, columns, List.of(filters))) {
                for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                    rows.addAll(rows(batch));
                }
            }
        }
        return rows;
    }

    public static List<List<Object>> rows(Batch batch) {
        return IntStream.range(0, batch.size()).mapToObj(batch::row).toList();
    }

    public record MemoryFile(String location, byte[] bytes) implements InputFile {
        @Override
        public long length() {
            return bytes.length;
        }

        @Override
        public FSDataInputStream open() {
            return new FSDataInputStream(new FSInputStream() {
                private int position;

                @Override
                public void seek(long target) {
                    position = (int) target;
                }

                @Override
                public long getPos() {
                    return position;
                }

                @Override
                public boolean seekToNewSource(long target) {
                    return false;
                }

                @Override
                public int read() {
                    return position < bytes.length ? bytes[position++] & 0xFF : -1;
                }

                @Override
                public int read(byte[] target, int offset, int length) {
                    int count = Math.min(length, bytes.length - position);
                    System.arraycopy(bytes, position, target, offset, count);
                    position += count;
                    return count == 0 && length > 0 ? -1 : count;
                }
            });
        }
    }
}
