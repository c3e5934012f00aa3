package dev.skep.engine.storage;

import com.fasterxml.jackson.jr.ob.JSON;
import com.fasterxml.jackson.jr.ob.JacksonJrExtension;
import com.fasterxml.jackson.jr.ob.api.ExtensionContext;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Skep's own small files, each the JSON form of a record. The records' component names are the stored format. */
public final class Json {
    private static final JSON STRICT = JSON.builder()
            .enable(JSON.Feature.FAIL_ON_UNKNOWN_BEAN_PROPERTY, JSON.Feature.WRITE_RECORD_FIELDS_IN_DECLARATION_ORDER)
            .register(new JacksonJrExtension() {
                @Override
                protected void register(ExtensionContext context) {
                    context.insertProvider(new TypeJson());
                }
            })
            .build();

    private Json() {}

    public static byte[] toBytes(Object value) {
        try {
            return STRICT.asBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a record and reads it back, only to load the classes that do that. */
    public static void rehearse(Record sample) {
        try {
            STRICT.beanFrom(sample.getClass(), toBytes(sample));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Null if the file is missing. */
    public static <T> @Nullable T read(Storage storage, Path path, Class<T> type) {
        return read(STRICT, storage, path, type);
    }

    /** As {@link #read}, for a file to which a later version may have added. */
    static <T> @Nullable T readKnown(Storage storage, Path path, Class<T> type) {
        return read(STRICT.without(JSON.Feature.FAIL_ON_UNKNOWN_BEAN_PROPERTY), storage, path, type);
    }

    private static <T> @Nullable T read(JSON json, Storage storage, Path path, Class<T> type) {
        byte[] content = storage.readIfPresent(path);
        if (content == null) {
            return null;
        }
        try {
            T value = json.beanFrom(type, content);
            if (value == null) {
                throw new IOException("It holds only null");
            }
            return value;
        } catch (IOException | RuntimeException e) {
            throw damaged(
                    path, String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }

    public static SkepException damaged(Path path, String reason) {
        return Condition.DAMAGED_WAREHOUSE.error(
                "The file " + path + " is damaged (" + reason + "). No data was changed; restore it from a backup.");
    }
}
