package dev.skep.engine.storage;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Skep's own files as trees, for an upgrade that changes a part of any file and must leave the rest as it is. */
public final class JsonTrees {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private JsonTrees() {}

    /** Maps, lists and scalars, all of which may be changed. Null if the file is missing. */
    public static @Nullable Object read(Storage storage, Path path) {
        return Json.read(storage, path, content -> MAPPER.readValue(content, Object.class));
    }

    public static byte[] toBytes(Object tree) {
        try {
            return MAPPER.writeValueAsBytes(tree);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
