package dev.skep.examples;

import dev.skep.connector.BatchWrite;
import dev.skep.connector.CommitMessage;
import dev.skep.connector.ConnectorException;
import dev.skep.connector.DataWriter;
import dev.skep.connector.RowBatch;
import dev.skep.connector.WriteRequest;
import dev.skep.connector.WriterFactory;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/**
 * Each task writes a file that readers do not see, and the commit renames them all. The option {@code prefix} of a
 * write goes before each line. Unlike a Hive table's, this commit can be torn by a crash.
 */
record LinesWrite(Path directory, WriteRequest request) implements BatchWrite {
    private record Staged(Path file, long byteCount) implements CommitMessage {
        @Override
        public int fileCount() {
            return 1;
        }
    }

    @Override
    public WriterFactory writerFactory() {
        String job = UUID.randomUUID().toString();
        String prefix = request.options().getOrDefault("prefix", "");
        return (task, attempt) ->
                new TaskWriter(directory.resolve(job + "-" + task + "-" + attempt + ".staged"), prefix);
    }

    @Override
    public void commit(List<CommitMessage> messages) {
        List<Path> replaced = request.mode() == WriteRequest.Mode.APPEND ? List.of() : LinesConnector.files(directory);
        for (CommitMessage message : messages) {
            Path file = ((Staged) message).file;
            onFile(
                    file,
                    () -> Files.move(
                            file,
                            file.resolveSibling(file.getFileName().toString().replace(".staged", ".txt"))));
        }
        replaced.forEach(LinesWrite::delete);
    }

    @Override
    public void abort(List<CommitMessage> messages) {
        messages.forEach(message -> delete(((Staged) message).file));
    }

    private static void delete(Path file) {
        onFile(file, () -> Files.deleteIfExists(file));
    }

    private static <T> T onFile(Path file, FileStep<T> step) {
        try {
            return step.run();
        } catch (IOException e) {
            throw LinesConnector.failure(file, e);
        }
    }

    private interface FileStep<T> {
        T run() throws IOException;
    }

    private static final class TaskWriter implements DataWriter {
        private final Path file;
        private final String prefix;
        private final Writer out;

        TaskWriter(Path file, String prefix) {
            this.file = file;
            this.prefix = prefix;
            out = onFile(file, () -> {
                Files.createDirectories(file.getParent());
                return Files.newBufferedWriter(file);
            });
        }

        @Override
        public void write(RowBatch batch) {
            for (int row = 0; row < batch.size(); row++) {
                if (!(batch.column(0).getObject(row) instanceof String line)
                        || line.contains("\n")
                        || line.contains("\r")) {
                    throw new ConnectorException(
                            "INVALID_LINE", "22000", "A line cannot be NULL or hold a line break.", null);
                }
                onFile(file, () -> out.append(prefix).append(line).append('\n'));
            }
        }

        @Override
        public CommitMessage commit() {
            return new Staged(file, close());
        }

        @Override
        public void abort() {
            try {
                close();
            } finally {
                delete(file);
            }
        }

        private long close() {
            return onFile(file, () -> {
                out.close();
                return Files.size(file);
            });
        }
    }
}
