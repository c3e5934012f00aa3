package dev.skep.engine.format.parquet.footer;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * The last few footers, parsed. A query reads each for its plan and again for each split. They are found by their
 * bytes, so none can be stale, and nobody may change them.
 */
final class ParsedFooters {
    private static final int MOST = 16;
    private static final int LARGEST_BYTES = 1 << 20;

    /** Thrift refuses a message that leaves it no room to read ahead. */
    private static final int SPARE_BYTES = 16 << 10;

    private static final Deque<SoftReference<Parsed>> RECENT = new ArrayDeque<>();

    private record Parsed(ByteBuffer bytes, FileMetaData metadata) {}

    private ParsedFooters() {}

    static FileMetaData find(ByteBuffer bytes) throws IOException {
        FileMetaData metadata = recent(bytes);
        if (metadata == null) {
            metadata = parse(bytes);
            if (bytes.remaining() <= LARGEST_BYTES) {
                keep(new Parsed(bytes, metadata));
            }
        }
        return metadata;
    }

    static FileMetaData parse(ByteBuffer bytes) throws IOException {
        return Util.readFileMetaData(
                new ByteArrayInputStream(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining()),
                bytes.remaining() + SPARE_BYTES);
    }

    private static synchronized @Nullable FileMetaData recent(ByteBuffer bytes) {
        for (SoftReference<Parsed> reference : RECENT) {
            Parsed parsed = reference.get();
            if (parsed != null && parsed.bytes.equals(bytes)) {
                return parsed.metadata;
            }
        }
        return null;
    }

    private static synchronized void keep(Parsed parsed) {
        RECENT.addFirst(new SoftReference<>(parsed));
        if (RECENT.size() > MOST) {
            RECENT.removeLast();
        }
    }
}
