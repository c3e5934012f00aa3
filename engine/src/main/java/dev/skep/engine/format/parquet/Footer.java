package dev.skep.engine.format.parquet;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import dev.skep.engine.format.CorruptFileException;
import dev.skep.engine.format.LegacyCalendar;
import dev.skep.engine.format.OpenFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/** What a file says about itself. */
final class Footer {
    /** "PAR1", as a little-endian number. */
    static final int MAGIC = 0x31524150;

    static final String SPARK_VERSION = "org.apache.spark.version";
    private static final int ENCRYPTED_MAGIC = 0x45524150;
    private static final int TAIL_BYTES = 8;

    /** Most footers arrive with the first read. */
    private static final int FIRST_READ_BYTES = 16 << 10;

    private final String location;
    private final long length;
    private final FileMetaData metadata;
    private final StoredField.Struct root;
    private final Map<String, String> properties = new HashMap<>();
    private final ZoneId sessionZone;

    private Footer(OpenFile file, FileMetaData metadata, ZoneId sessionZone) {
        location = file.location();
        length = file.length();
        this.metadata = metadata;
        this.sessionZone = sessionZone;
        root = SchemaParser.parse(metadata.schema);
        if (metadata.isSetKey_value_metadata()) {
            metadata.key_value_metadata.forEach(entry -> properties.put(entry.key, Objects.toString(entry.value, "")));
        }
    }

    static Footer read(OpenFile file, ZoneId sessionZone) throws IOException {
        return new Footer(file, ParsedFooters.find(readBytes(file)), sessionZone);
    }

    /** For a caller that changes it. */
    static FileMetaData readOwnCopy(OpenFile file) throws IOException {
        return ParsedFooters.parse(readBytes(file));
    }

    private static ByteBuffer readBytes(OpenFile file) {
        CorruptFileException.check(file.length() >= Integer.BYTES + TAIL_BYTES, "it is too short");
        byte[] tail = readTail(file, (int) Math.min(file.length(), FIRST_READ_BYTES));
        int magic = LittleEndian.getInt(tail, tail.length - Integer.BYTES);
        if (magic == ENCRYPTED_MAGIC) {
            throw Condition.UNSUPPORTED_FEATURE.error(
                    "Encrypted Parquet files, such as " + file.location() + ", are not supported.");
        }
        CorruptFileException.check(magic == MAGIC, "it does not end with PAR1");
        int length = LittleEndian.getInt(tail, tail.length - TAIL_BYTES);
        CorruptFileException.check(length > 0 && length <= file.length() - TAIL_BYTES, "its footer's length is wrong");
        if (length > tail.length - TAIL_BYTES) {
            tail = readTail(file, length + TAIL_BYTES);
        }
        return ByteBuffer.wrap(tail, tail.length - TAIL_BYTES - length, length);
    }

    private static byte[] readTail(OpenFile file, int length) {
        byte[] tail = new byte[length];
        file.read(file.length() - length, tail, 0, length);
        return tail;
    }

    String location() {
        return location;
    }

    StoredField.Struct root() {
        return root;
    }

    List<Field> columns() {
        DataType row =
                SparkSchema.withIntervals(root.inferType(location), properties.getOrDefault(SparkSchema.KEY, ""));
        return ((StructType) row).fields();
    }

    /** The row groups whose midpoint lies in a range of the file. */
    List<RowGroup> rowGroups(long start, long end) {
        List<RowGroup> groups = new ArrayList<>();
        for (RowGroup group : metadata.row_groups) {
            CorruptFileException.check(group.num_rows >= 0, "a row count is negative");
            if (group.num_rows == 0) {
                continue;
            }
            long bytes = 0;
            for (ColumnChunk chunk : group.columns) {
                bytes += chunk.meta_data.total_compressed_size;
            }
            long midpoint = group.columns.isEmpty() ? 0 : chunkStart(group.columns.get(0).meta_data) + bytes / 2;
            CorruptFileException.check(midpoint >= 0 && midpoint < length, "a row group lies outside it");
            if (midpoint >= start && midpoint < end) {
                groups.add(group);
            }
        }
        return groups;
    }

    /** Some writers give zero for a dictionary's offset where there is none. */
    static long chunkStart(ColumnMetaData chunk) {
        long dictionary = chunk.dictionary_page_offset;
        return dictionary > 0 && dictionary < chunk.data_page_offset ? dictionary : chunk.data_page_offset;
    }

    /** Present if Spark wrote the column's dates or timestamps in its old calendar. */
    Optional<LegacyCalendar> legacyCalendar(boolean int96) {
        String version = properties.get(SPARK_VERSION);
        String mark = int96 ? "org.apache.spark.legacyINT96" : "org.apache.spark.legacyDateTime";
        if (version == null || (version.compareTo(int96 ? "3.1.0" : "3.0.0") >= 0 && !properties.containsKey(mark))) {
            return Optional.empty();
        }
        String zone = properties.get("org.apache.spark.timeZone");
        return Optional.of(new LegacyCalendar(zone == null ? sessionZone : ZoneId.of(zone, ZoneId.SHORT_IDS)));
    }
}
