package dev.skep.engine.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import java.io.IOException;
import java.net.URI;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The log that a Spark stream keeps in the directory that it writes. A file that the log does not list was left by a
 * batch that failed, and its rows come again in another.
 */
public final class StreamLog {
    public static final String DIRECTORY = "_spark_metadata";

    private static final String COMPACT = ".compact";
    private static final Pattern BATCH = Pattern.compile("(\\d{1,18})(\\.compact)?");

    private final Path directory;

    /** The names of the files, by the partition directories that they lie in. The log's paths may have moved since. */
    private final Map<String, Set<String>> listed = new HashMap<>();

    private StreamLog(Storage storage, Path directory) {
        this.directory = directory;
        NavigableMap<Long, String> batches = new TreeMap<>();
        for (String name : storage.names(directory)) {
            Matcher batch = BATCH.matcher(name);
            if (batch.matches()) {
                batches.put(Long.parseLong(batch.group(1)), name);
            }
        }
        // A compact file holds all the batches up to its own.
        long first = batches.descendingMap().entrySet().stream()
                .filter(batch -> batch.getValue().endsWith(COMPACT))
                .mapToLong(Map.Entry::getKey)
                .findFirst()
                .orElse(0);
        for (long number = first; !batches.isEmpty() && number <= batches.lastKey(); number++) {
            read(storage, Storage.child(directory, batches.getOrDefault(number, String.valueOf(number))));
        }
    }

    public static boolean isAt(Storage storage, Path location) {
        return storage.isDirectory(location) && storage.exists(Storage.child(location, DIRECTORY));
    }

    /** The log of the stream that writes a directory, if one does. */
    public static Optional<StreamLog> at(Storage storage, Path location) {
        return isAt(storage, location)
                ? Optional.of(new StreamLog(storage, Storage.child(location, DIRECTORY)))
                : Optional.empty();
    }

    /** Whether a file is one of the stream's. */
    public boolean lists(Path file) {
        return listed.getOrDefault(partitionOf(file.getParent()), Set.of()).contains(file.getName());
    }

    /** Throws if the log lists a file in this directory that is not among those found there. */
    public void requireAll(Path partition, Collection<String> found) {
        Set<String> missing = new TreeSet<>(listed.getOrDefault(partitionOf(partition), Set.of()));
        found.forEach(missing::remove);
        if (!missing.isEmpty()) {
            throw Condition.FAILED_READ_FILE.subclassError(
                    "FILE_NOT_EXIST",
                    "The file " + Storage.child(partition, missing.iterator().next()) + " is missing, and " + directory
                            + " lists it. Bring it back, or remove that log to read the files that are there.");
        }
    }

    private void read(Storage storage, Path file) {
        byte[] content = storage.readIfPresent(file);
        List<String> lines =
                content == null ? List.of() : new String(content, UTF_8).lines().toList();
        if (lines.isEmpty() || !lines.get(0).equals("v1")) {
            throw damaged(file, content == null ? "it is missing" : "it does not start with v1");
        }
        ObjectMapper json = new ObjectMapper();
        for (String line : lines.subList(1, lines.size())) {
            try {
                JsonNode entry = json.readTree(line);
                Path path = new Path(URI.create(entry.path("path").asText()));
                Set<String> names = listed.computeIfAbsent(partitionOf(path.getParent()), key -> new HashSet<>());
                if (entry.path("action").asText().equals("delete")) {
                    names.remove(path.getName());
                } else {
                    names.add(path.getName());
                }
            } catch (IOException | IllegalArgumentException e) {
                throw damaged(file, "a line names no file");
            }
        }
    }

    private static String partitionOf(@Nullable Path directory) {
        return directory != null && isPartition(directory)
                ? partitionOf(directory.getParent()) + "/" + directory.getName()
                : "";
    }

    private static boolean isPartition(Path directory) {
        return directory.getName().indexOf('=') > 0;
    }

    private static SkepException damaged(Path file, String reason) {
        return Condition.FAILED_READ_FILE.error("Cannot tell which files a Spark stream has written, since " + file
                + " cannot be read: " + reason + ". Restore it, or remove its directory to read all the files.");
    }
}
