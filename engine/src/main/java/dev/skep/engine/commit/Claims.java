package dev.skep.engine.commit;

import dev.skep.engine.catalog.Catalog;
import dev.skep.engine.catalog.DatabaseDefinition;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableId;
import dev.skep.engine.catalog.file.FileCatalog;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.storage.NioFileSystem;
import dev.skep.engine.storage.Storage;
import dev.skep.engine.storage.Warehouse;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The tables, partitions, databases and warehouses that lie at, above or below some places, with links resolved. It
 * reads the whole catalog, and that of any other warehouse around the places.
 *
 * <p>List the files first, and then read the claims: a table is announced before any of its files is in place.
 */
final class Claims {
    private final Storage storage;
    private final Predicate<TableDefinition> counts;
    private final Set<String> places = new HashSet<>();
    private final Set<String> above = new HashSet<>();
    private final NavigableMap<String, List<Claim>> byPlace = new TreeMap<>();

    /** {@code table} is null for a place that holds tables. {@code partition} is null for a table's own location. */
    record Claim(
            String holder,
            @Nullable TableDefinition table,
            @Nullable String partition) {
        boolean isBy(TableId id) {
            return table != null && table.id().equals(id);
        }
    }

    Claims(Tables tables, Collection<Path> near) {
        this(tables, near, table -> true);
    }

    /** Only the tables that pass the test have claims. */
    Claims(Tables tables, Collection<Path> near, Predicate<TableDefinition> counts) {
        this.counts = counts;
        storage = tables.storage();
        Set<Path> surroundings = new HashSet<>();
        for (Path path : near) {
            Path place = storage.resolve(path);
            places.add(key(place));
            while (place != null && surroundings.add(place)) {
                above.add(key(place));
                place = place.getParent();
            }
        }
        add(storage.workingDirectory(), new Claim("the working directory", null, null));
        add(
                NioFileSystem.toHadoop(java.nio.file.Path.of(System.getProperty("user.home"))),
                new Claim("the home directory", null, null));
        include(tables, "");
        surroundings.remove(storage.resolve(tables.warehouse().root()));
        for (Path root : surroundings) {
            if (storage.isInReach(root)
                    && unlessBarred(
                            () -> storage.isDirectory(root) && storage.isDirectory(Warehouse.stateOf(root)), false)) {
                unlessBarred(() -> Warehouse.at(storage, root), Optional.<Warehouse>empty())
                        .ifPresent(other -> include(
                                new Tables(other, new FileCatalog(other), tables.retain()),
                                " of the warehouse " + root));
            }
        }
    }

    List<Claim> at(Path place) {
        return byPlace.getOrDefault(key(storage.resolve(place)), List.of());
    }

    /** Those at a place or below it. */
    List<Claim> within(Path place) {
        String key = key(storage.resolve(place));
        return byPlace.subMap(key, key + Character.MAX_VALUE).values().stream()
                .flatMap(List::stream)
                .toList();
    }

    /** Those above a place. */
    List<Claim> around(Path place) {
        List<Claim> claims = new ArrayList<>();
        for (Path parent = storage.resolve(place).getParent(); parent != null; parent = parent.getParent()) {
            claims.addAll(byPlace.getOrDefault(key(parent), List.of()));
        }
        return claims;
    }

    private void include(Tables tables, String whose) {
        Warehouse warehouse = tables.warehouse();
        Catalog catalog = tables.catalog();
        add(warehouse.root(), new Claim(whose.isEmpty() ? "the warehouse" : "a warehouse", null, null));
        for (String database : catalog.databaseNames()) {
            unlessBarred(() -> catalog.database(database), Optional.<DatabaseDefinition>empty())
                    .ifPresent(found -> add(
                            warehouse.toPath(found.location()),
                            new Claim("the database " + database + whose, null, null)));
            List<TableDefinition> all = new ArrayList<>(tables.arriving(database));
            all.addAll(unlessBarred(() -> catalog.tables(database), List.of()));
            all.removeIf(table -> table.view() != null || !counts.test(table));
            storage.forEach(catalog.isShared(), all, table -> include(tables, table, whose));
        }
    }

    private void include(Tables tables, TableDefinition table, String whose) {
        Path location = tables.warehouse().toPath(table.location());
        String holder = "the table " + table.name() + whose;
        add(location, new Claim(holder, table, null));
        if (table.partitionColumnCount() == 0) {
            return;
        }
        TableContents contents = tables.storedOrLost(table);
        TableLog log = tables.log(table.location());
        boolean isNear = isNear(key(resolved(location)));
        Map<String, Boolean> isLink = new HashMap<>();
        unlessBarred(() -> contents.directories(contents.partitions()), Map.<String, String>of())
                .forEach((partition, directory) -> {
                    if (isNear
                            || TableLog.isOutside(directory)
                            || (Storage.isLocal(location)
                                    && FileMove.upFrom(directory, "").stream()
                                            .anyMatch(name -> isLink.computeIfAbsent(
                                                    name,
                                                    key -> unlessBarred(
                                                            () -> storage.isLink(log.file(key)), false))))) {
                        add(
                                log.file(directory),
                                new Claim("the partition " + partition + " of " + holder, table, partition));
                    }
                });
    }

    private synchronized void add(Path place, Claim claim) {
        String key = key(resolved(place));
        if (isNear(key)) {
            byPlace.computeIfAbsent(key, unused -> new ArrayList<>()).add(claim);
        }
    }

    /** A metastore's tables may lie on file systems that Skep has no way to. */
    private Path resolved(Path place) {
        return Storage.isLocal(place) ? unlessBarred(() -> storage.resolve(place), place) : place;
    }

    private boolean isNear(String key) {
        for (int slash = key.indexOf('/'); slash >= 0; slash = key.indexOf('/', slash + 1)) {
            if (places.contains(key.substring(0, slash + 1))) {
                return true;
            }
        }
        return above.contains(key);
    }

    /** One HDFS goes by several names, and S3 by three schemes. To take two places for one is the safe mistake. */
    private static String key(Path place) {
        URI uri = place.toUri();
        String system =
                Storage.isLocal(place) ? "file" : Storage.movesByCopy(place) ? "bucket " + uri.getAuthority() : "hdfs";
        return system + uri.getPath() + (uri.getPath().endsWith("/") ? "" : "/");
    }

    /** What this user may not look at cannot be known, and must not stop every statement. */
    static <T> T unlessBarred(Supplier<T> look, T otherwise) {
        try {
            return look.get();
        } catch (SkepException e) {
            if (e.isDenial()) {
                return otherwise;
            }
            throw e;
        }
    }
}
