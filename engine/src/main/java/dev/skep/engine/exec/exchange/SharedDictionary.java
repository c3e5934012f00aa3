package dev.skep.engine.exec.exchange;

import dev.skep.connector.DataType;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.GroupTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One string column's small dictionaries, merged for all producers, so that rows cross the exchange as ids. */
final class SharedDictionary {
    private static final int MAX_ENTRIES = 1 << 15;
    private static final int MAX_BYTES = 1 << 20;

    /** More columns of strings than this divide as much room among them. */
    private static final int FULL_DICTIONARIES = 8;

    private final int parts;
    private final GroupTable entries;
    private long bytes;
    private @Nullable FlatVector frozen;

    SharedDictionary(DataType type, int stringColumns) {
        parts = Math.max(1, stringColumns / FULL_DICTIONARIES);
        entries = new GroupTable(List.of(type));
    }

    /** The shared id of each entry, or null if there is no room for them. */
    synchronized int @Nullable [] merge(FlatVector dictionary) {
        long size = dictionary.estimatedBytes();
        if (entries.size() + dictionary.size() > MAX_ENTRIES / parts || bytes + size > MAX_BYTES / parts) {
            return null;
        }
        int known = entries.size();
        int[] ids = new int[dictionary.size()];
        entries.assign(List.of(dictionary), dictionary.size(), ids);
        if (entries.size() > known) {
            bytes += size * (entries.size() - known) / dictionary.size();
            frozen = null;
        }
        return ids;
    }

    synchronized FlatVector entries() {
        if (frozen == null) {
            frozen = new Batch(entries.keys(), entries.size()).copy().column(0).flatten();
        }
        return frozen;
    }
}
