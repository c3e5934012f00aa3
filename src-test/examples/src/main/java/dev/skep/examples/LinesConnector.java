package dev.skep.examples;

import dev.skep.connector.BatchWrite;
import dev.skep.connector.Connector;
import dev.skep.connector.ConnectorException;
import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.connector.Scan;
import dev.skep.connector.ScanRequest;
import dev.skep.connector.Split;
import dev.skep.connector.Table;
import dev.skep.connector.TableDescription;
import dev.skep.connector.WriteRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** {@code CREATE TABLE t USING lines LOCATION '...'}: a directory of text files, with one row for each line. */
public final class LinesConnector implements Connector {
    private static final List<Field> COLUMNS = List.of(new Field("line", DataType.STRING));

    @Override
    public String name() {
        return "lines";
    }

    @Override
    public Table open(TableDescription table) {
        if (!table.columns().isEmpty() && !table.columns().equals(COLUMNS)) {
            throw new ConnectorException(
                    "INVALID_COLUMNS", "42000", table.name() + " can only have the column `line STRING`.", null);
        }
        return new LinesTable(Path.of(Objects.requireNonNull(table.options().get("path"))));
    }

    private record LinesTable(Path directory) implements Table {
        @Override
        public List<Field> columns() {
            return COLUMNS;
        }

        @Override
        public Scan newScan(ScanRequest request) {
            return () -> files(directory).stream()
                    .<Split>map(file ->
                            builder -> new LinesReader(file, request.columns().size(), builder))
                    .toList();
        }

        @Override
        public BatchWrite newWrite(WriteRequest request) {
            return new LinesWrite(directory, request);
        }
    }

    static List<Path> files(Path directory) {
        if (Files.notExists(directory)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(directory)) {
            return children.filter(file -> file.toString().endsWith(".txt"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw failure(directory, e);
        }
    }

    /** With an {@code IOException} as its cause, the engine tries the task again. */
    static ConnectorException failure(Path path, IOException cause) {
        return new ConnectorException("IO_ERROR", "58030", "Could not use " + path + " (" + cause + ").", cause);
    }
}
