package dev.skep.engine.catalog.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.catalog.Partition;
import dev.skep.engine.storage.Json;
import dev.skep.engine.storage.Storage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A table's partition names, in a tree of small files that branches on a hash of the name. Finding or adding a name
 * reads one path down the tree and rewrites one leaf, however many names there are.
 *
 * <p>A full leaf becomes a branch only after its children are durable, and never turns back, so a reader needs no
 * lock and a crash leaves the old leaf in force.
 */
final class PartitionIndex {
    private static final int LEAF_CAPACITY = 512;
    private static final int BITS_PER_LEVEL = 4;
    private static final int FAN_OUT = 1 << BITS_PER_LEVEL;
    private static final int MAX_DEPTH = Integer.SIZE / BITS_PER_LEVEL;
    private static final Node EMPTY = new Node(false, List.of(), null);
    private static final Node BRANCH = new Node(true, List.of(), null);

    private final Storage storage;
    private final Path directory;
    private final Runnable whenMissing;

    /** {@code locations} has those of the names that have a location of their own, and is null if none has. */
    record Node(
            boolean branch, List<String> names, @Nullable Map<String, String> locations) {
        Node {
            names = List.copyOf(names);
        }

        Map<String, String> ownLocations() {
            return locations == null ? Map.of() : locations;
        }
    }

    /** {@code whenMissing} runs if there is no index, which then counts as empty. */
    PartitionIndex(Storage storage, Path directory, Runnable whenMissing) {
        this.storage = storage;
        this.directory = directory;
        this.whenMissing = whenMissing;
    }

    boolean exists() {
        return storage.exists(file(""));
    }

    /** Makes an empty one unless there is one, so that a missing index is always a lost one. */
    void create() {
        if (!exists()) {
            storage.makeDirectories(directory);
            storage.replaceWhole(Map.of(file(""), Json.toBytes(EMPTY)));
        }
    }

    List<String> all() {
        List<String> names = new ArrayList<>();
        collect("", names);
        names.sort(null);
        return names;
    }

    Set<String> existing(Collection<String> names) {
        Set<String> found = new HashSet<>();
        visitLeaves("", names, (address, leaf, wanted) -> {
            Set<String> lookedFor = new HashSet<>(wanted);
            leaf.names.stream().filter(lookedFor::contains).forEach(found::add);
        });
        return found;
    }

    Map<String, String> locations(Collection<String> names) {
        Map<String, String> found = new HashMap<>();
        visitLeaves("", names, (address, leaf, wanted) -> found.putAll(only(wanted, leaf.ownLocations())));
        return found;
    }

    void change(Collection<Partition> put, Collection<String> dropped) {
        Map<String, String> given = new HashMap<>();
        put.stream()
                .filter(partition -> partition.location() != null)
                .forEach(partition -> given.put(partition.name(), partition.location()));
        Set<String> toDrop = new HashSet<>(dropped);
        List<String> touched = new ArrayList<>(put.stream().map(Partition::name).toList());
        touched.addAll(dropped);
        Map<Path, byte[]> newNodes = new HashMap<>();
        Map<Path, byte[]> replacedNodes = new HashMap<>();
        visitLeaves("", touched, (address, leaf, changed) -> {
            Set<String> names = new TreeSet<>(leaf.names);
            names.addAll(changed);
            names.removeIf(toDrop::contains);
            Map<String, String> locations = new HashMap<>(leaf.ownLocations());
            changed.forEach(locations::remove);
            locations.putAll(only(changed, given));
            replacedNodes.put(file(address), Json.toBytes(grow(address, names, locations, newNodes)));
        });
        if (!replacedNodes.isEmpty()) {
            storage.makeDirectories(directory);
            storage.replaceWhole(newNodes);
            storage.replaceWhole(replacedNodes);
        }
    }

    /** The node for these names; its descendants, if it needs any, go into {@code descendants}. */
    private Node grow(
            String address, Collection<String> names, Map<String, String> locations, Map<Path, byte[]> descendants) {
        if (names.size() <= LEAF_CAPACITY || address.length() == MAX_DEPTH) {
            Map<String, String> own = only(names, locations);
            return new Node(false, List.copyOf(names), own.isEmpty() ? null : own);
        }
        List<List<String>> shares = divide(names, address.length());
        for (int digit = 0; digit < FAN_OUT; digit++) {
            String child = address + Integer.toHexString(digit);
            descendants.put(file(child), Json.toBytes(grow(child, shares.get(digit), locations, descendants)));
        }
        return BRANCH;
    }

    private static Map<String, String> only(Collection<String> names, Map<String, String> locations) {
        Map<String, String> kept = new TreeMap<>();
        names.stream().filter(locations::containsKey).forEach(name -> kept.put(name, locations.get(name)));
        return kept;
    }

    private void collect(String address, List<String> names) {
        Node node = read(address);
        names.addAll(node.names);
        for (int digit = 0; node.branch && digit < FAN_OUT; digit++) {
            collect(address + Integer.toHexString(digit), names);
        }
    }

    private void visitLeaves(String address, Collection<String> names, LeafVisitor visitor) {
        if (names.isEmpty()) {
            return;
        }
        Node node = read(address);
        if (!node.branch) {
            visitor.visit(address, node, names);
            return;
        }
        List<List<String>> shares = divide(names, address.length());
        for (int digit = 0; digit < FAN_OUT; digit++) {
            visitLeaves(address + Integer.toHexString(digit), shares.get(digit), visitor);
        }
    }

    private static List<List<String>> divide(Collection<String> names, int depth) {
        List<List<String>> shares =
                Stream.<List<String>>generate(ArrayList::new).limit(FAN_OUT).toList();
        for (String name : names) {
            CRC32 hash = new CRC32();
            hash.update(name.getBytes(UTF_8));
            shares.get((int) (hash.getValue() >>> (depth * BITS_PER_LEVEL)) & (FAN_OUT - 1))
                    .add(name);
        }
        return shares;
    }

    private Node read(String address) {
        Node node = Json.read(storage, file(address), Node.class);
        if (node != null) {
            return node;
        }
        if (!address.isEmpty()) {
            throw Json.damaged(file(address), "it is missing");
        }
        whenMissing.run();
        return EMPTY;
    }

    private Path file(String address) {
        return Storage.child(directory, "node" + address + ".json");
    }

    private interface LeafVisitor {
        void visit(String address, Node leaf, Collection<String> names);
    }
}
