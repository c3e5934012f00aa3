package dev.skep.engine.hive.write;

import dev.skep.connector.BatchWrite;
import dev.skep.connector.CommitMessage;
import dev.skep.connector.Distribution;
import dev.skep.connector.WriteRequest;
import dev.skep.connector.WriterFactory;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.commit.FileMove;
import dev.skep.engine.commit.StagingDirectory;
import dev.skep.engine.commit.TableChange;
import dev.skep.engine.commit.TableChange.Replacement;
import dev.skep.engine.hive.HiveContext;
import dev.skep.engine.hive.PartitionScheme;
import dev.skep.engine.storage.Storage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** One write to a Hive table. Its commit ends the job in staging, and hands the moves to the session's transaction. */
public final class HiveWrite implements BatchWrite {
    private final TableDefinition table;
    private final PartitionScheme scheme;
    private final FileLayout layout;
    private final Distribution distribution;
    private final WriteRequest request;
    private final @Nullable ReplacedFiles replaced;
    private final HiveContext context;
    private final Storage storage;
    private final Path location;
    private final Optional<String> onlyPartition;
    private final String output;
    private final String successMarker;
    private final FileNames names;
    private final Set<Path> unsynced = new HashSet<>();

    public HiveWrite(
            TableDefinition table,
            PartitionScheme scheme,
            FileLayout layout,
            Distribution distribution,
            WriteRequest request,
            @Nullable ReplacedFiles replaced,
            HiveContext context) {
        this.table = table;
        this.scheme = scheme;
        this.layout = layout;
        this.request = request;
        this.replaced = replaced;
        this.distribution = distribution;
        this.context = context;
        storage = context.warehouse().storage();
        location = context.warehouse().toPath(table.location());
        names = new FileNames(UUID.randomUUID().toString(), layout.format().extension(), table.storedAs());
        onlyPartition = scheme.name(request.staticPartition());
        StagingDirectory staging = context.transaction().staging(table);
        output = staging.newOutput();
        successMarker = staging.successMarker();
        storage.makeDirectories(path(output), unsynced);
        context.profile().addStagingDirectory(path(output).toString());
    }

    @Override
    public Distribution distribution() {
        return distribution;
    }

    @Override
    public WriterFactory writerFactory() {
        return (task, attempt) -> new PartitionWriter(
                new RollingFileWriter(layout, new TaskAttempt(storage, location, output, names, task, attempt)),
                layout.columns().size(),
                scheme,
                onlyPartition,
                table.buckets() != null);
    }

    @Override
    public void commit(List<CommitMessage> messages) {
        List<TaskOutput> tasks =
                new ArrayList<>(messages.stream().map(TaskOutput.class::cast).toList());
        if (tasks.stream().allMatch(task -> task.files().isEmpty()) && needsEmptyFile()) {
            RollingFileWriter empty =
                    new RollingFileWriter(layout, new TaskAttempt(storage, location, output, names, 0, 0));
            empty.startFile(new FileGroup("", FileGroup.NO_BUCKET));
            tasks.add(empty.commit());
        }
        Set<String> partitions = new TreeSet<>(onlyPartition.stream().toList());
        List<FileMove> files = new ArrayList<>();
        for (TaskOutput task : tasks) {
            partitions.addAll(task.partitions());
            files.addAll(task.files());
            unsynced.addAll(task.unsynced());
        }
        if (tasks.size() > 1 && layout.joiner().isPresent()) {
            files = new SharedPartitions(
                            storage, location, output, layout.joiner().get(), layout.targetBytes())
                    .join(files, unsynced);
        }
        storage.touch(path(successMarker));
        unsynced.add(path(output));
        context.transaction().sync(unsynced);
        if (replaced != null) {
            replaced.replaceWith(table, partitions, files, context.transaction());
            return;
        }
        boolean appends = request.mode() == WriteRequest.Mode.APPEND;
        long rows = tasks.stream().mapToLong(TaskOutput::rows).sum();
        context.transaction()
                .add(new TableChange.Write(
                        table,
                        appends ? "INSERT" : "INSERT OVERWRITE",
                        replacement(partitions),
                        partitions,
                        files,
                        rows));
        if (!appends) {
            context.transaction().dependOn(context.snapshot().readsAt(table.location()));
        }
    }

    @Override
    public void abort(List<CommitMessage> messages) {
        storage.deleteTree(path(output));
    }

    /** As in Spark, a table with no partitions or buckets keeps a file, from which others can read its schema. */
    private boolean needsEmptyFile() {
        return scheme.columns().isEmpty()
                && table.buckets() == null
                && (request.mode() != WriteRequest.Mode.APPEND
                        || storage.visibleChildren(location).isEmpty());
    }

    private Replacement replacement(Set<String> written) {
        return switch (request.mode()) {
            case APPEND -> Replacement.NOTHING;
            case OVERWRITE_WRITTEN_PARTITIONS -> new Replacement.Named(written);
            case CREATE_PARTITION -> new Replacement.UnlessExists(onlyPartition.orElseThrow());
            case OVERWRITE ->
                onlyPartition.isPresent()
                        ? new Replacement.Named(written)
                        : new Replacement.Matching(scheme.matcher(request.staticPartition()), true);
        };
    }

    private Path path(String relative) {
        return Storage.child(location, relative);
    }
}
