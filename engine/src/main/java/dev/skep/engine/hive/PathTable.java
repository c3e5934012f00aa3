package dev.skep.engine.hive;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.connector.Scan;
import dev.skep.connector.ScanRequest;
import dev.skep.engine.error.Condition;
import dev.skep.engine.format.FileFormat;
import dev.skep.engine.format.FileStatistics;
import dev.skep.engine.function.CastMode;
import dev.skep.engine.function.Casts;
import dev.skep.engine.storage.InputFile;
import dev.skep.engine.storage.Storage;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Vector;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Files that no catalog describes, as in {@code parquet.`path`}: a file, a glob, or a tree of partition directories. */
public final class PathTable implements FileTable {
    private static final List<DataType> PARTITION_TYPES =
            List.of(DataType.INT, DataType.BIGINT, DataType.DOUBLE, DataType.DATE, DataType.TIMESTAMP);

    private final Storage storage;
    private final FileFormat format;
    private final Map<String, List<InputFile>> files = new TreeMap<>();
    private final PartitionScheme scheme;
    private final List<Field> stored;

    public PathTable(Storage storage, FileFormat format, Path path, ZoneId zone) {
        this.storage = storage;
        this.format = format;
        List<FileStatus> roots = matches(path);
        if (roots.isEmpty()) {
            throw Condition.PATH_NOT_FOUND.error("The path " + path + " does not exist.");
        }
        roots.forEach(root -> discover(root, ""));
        if (files.isEmpty()) {
            throw Condition.UNABLE_TO_INFER_SCHEMA.error(
                    "There are no data files at " + path + " to take columns from.");
        }
        scheme = inferScheme(path, zone);
        stored = format
                .inferColumns(files.values().stream().flatMap(List::stream).toList())
                .stream()
                .filter(column -> Field.indexOf(scheme.columns(), column.name()) < 0)
                .toList();
    }

    @Override
    public List<Field> columns() {
        return Stream.concat(stored.stream(), scheme.columns().stream()).toList();
    }

    public int partitionColumnCount() {
        return scheme.columns().size();
    }

    @Override
    public FileStatistics statistics(List<Field> columns) {
        return FileSample.estimate(
                format,
                columns,
                List.copyOf(files.keySet()),
                partitions -> partitions.stream()
                        .flatMap(name -> files.getOrDefault(name, List.of()).stream())
                        .toList());
    }

    @Override
    public Scan newScan(ScanRequest request) {
        Map<String, List<InputFile>> kept = new TreeMap<>(files);
        kept.keySet()
                .retainAll(
                        Set.copyOf(new PartitionPruner(scheme, request.filters()).keep(List.copyOf(files.keySet()))));
        return new FileScan(format, stored, scheme, kept, request);
    }

    private List<FileStatus> matches(Path pattern) {
        FileStatus literal = storage.status(pattern);
        if (literal != null || pattern.getParent() == null) {
            return Stream.ofNullable(literal).toList();
        }
        Predicate<String> glob;
        try {
            glob = new GlobPattern(pattern.getName())::matches;
        } catch (RuntimeException e) {
            throw Condition.INVALID_LOCATION.error("The path " + pattern + " is neither a file nor a valid glob.");
        }
        return matches(pattern.getParent()).stream()
                .filter(FileStatus::isDirectory)
                .flatMap(parent -> storage.visibleChildren(parent.getPath()).stream())
                .filter(child -> glob.test(child.getPath().getName()))
                .toList();
    }

    private void discover(FileStatus status, String partition) {
        if (status.isFile()) {
            if (status.getLen() > 0) {
                files.computeIfAbsent(partition, key -> new ArrayList<>()).add(storage.inputFile(status));
            }
            return;
        }
        for (FileStatus child : storage.visibleChildren(status.getPath())) {
            String name = child.getPath().getName();
            if (child.isFile()) {
                discover(child, partition);
            } else if (name.indexOf('=') > 0) {
                discover(child, partition.isEmpty() ? name : partition + "/" + name);
            }
        }
    }

    private PartitionScheme inferScheme(Path path, ZoneId zone) {
        List<String> partitions = List.copyOf(files.keySet());
        List<String> names = columnNames(partitions.get(0));
        for (String partition : partitions) {
            if (!columnNames(partition).equals(names)) {
                throw Condition.UNABLE_TO_INFER_SCHEMA.error(
                        "The files at " + path + " lie in directories of different " + "columns: " + names + " and "
                                + columnNames(partition) + ". Name one of them, or use a glob.");
            }
        }
        Batch texts = schemeOf(names, DataType.STRING, zone).values(partitions);
        List<Field> columns = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            columns.add(new Field(names.get(i), narrowestType(texts.column(i), zone)));
        }
        return new PartitionScheme(columns, zone);
    }

    private static DataType narrowestType(Vector texts, ZoneId zone) {
        for (DataType type : PARTITION_TYPES) {
            Vector values = Casts.kernel(DataType.STRING, type, CastMode.TRY, zone, null)
                    .apply(List.of(texts), texts.size());
            if (IntStream.range(0, texts.size())
                    .allMatch(row -> texts.isNull(row)
                            || (!values.isNull(row) && isSpelledInFull(type, texts.getObject(row))))) {
                return type;
            }
        }
        return DataType.STRING;
    }

    /** A cast would also take {@code 2024-03} for a date, and cut a timestamp down to one. */
    private static boolean isSpelledInFull(DataType type, @Nullable Object text) {
        int length = String.valueOf(text).length();
        return switch (type.kind()) {
            case DATE -> length == "yyyy-mm-dd".length();
            case TIMESTAMP -> length >= "yyyy-mm-dd".length();
            default -> true;
        };
    }

    private static PartitionScheme schemeOf(List<String> names, DataType type, ZoneId zone) {
        return new PartitionScheme(
                names.stream().map(name -> new Field(name, type)).toList(), zone);
    }

    private static List<String> columnNames(String partition) {
        return partition.isEmpty()
                ? List.of()
                : Arrays.stream(partition.split("/", -1))
                        .map(segment -> PathEscaping.unescape(segment.substring(0, segment.indexOf('='))))
                        .toList();
    }
}
