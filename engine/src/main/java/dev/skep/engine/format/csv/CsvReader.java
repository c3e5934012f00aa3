package dev.skep.engine.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.Warnings;
import dev.skep.engine.function.value.TextParser;
import dev.skep.engine.storage.InputFile;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns records into batches, and deals with malformed ones as the mode says. */
final class CsvReader implements BatchStream {
    private static final int MAX_BATCH_BYTES = 4 << 20;
    private static final int MAX_SHOWN_CHARS = 100;

    private final CsvRecords records;
    private final CsvOptions options;
    private final Warnings warnings;
    private final List<Field> wanted;
    private final int storedCount;
    private final int[] positions;
    private final TextParser[] parsers;
    private final VectorBuilder[] builders;
    private final byte[] nullValue;
    private final int[] kept = new int[Batch.TARGET_ROWS];
    private boolean headerAhead;
    private boolean exhausted;
    private long malformed;
    private String firstProblem = "";

    CsvReader(
            InputFile file,
            long start,
            long end,
            List<Field> stored,
            List<Field> wanted,
            CsvOptions options,
            Warnings warnings) {
        this.options = options;
        this.warnings = warnings;
        this.wanted = wanted;
        storedCount = stored.size();
        positions = wanted.stream()
                .mapToInt(field -> Field.indexOf(stored, field.name()))
                .toArray();
        parsers = wanted.stream()
                .map(field -> FieldParsers.of(field.type(), options))
                .toArray(TextParser[]::new);
        builders = wanted.stream().map(field -> VectorBuilder.of(field.type())).toArray(VectorBuilder[]::new);
        nullValue = options.nullValue.getBytes(UTF_8);
        headerAhead = options.header && start == 0;
        records = new CsvRecords(file, start, end, options);
    }

    @Override
    public @Nullable Batch next() {
        if (headerAhead) {
            headerAhead = false;
            exhausted = !records.next();
        }
        while (!exhausted) {
            Batch batch = readBatch();
            if (batch.size() > 0) {
                return batch;
            }
        }
        report();
        return null;
    }

    private Batch readBatch() {
        for (VectorBuilder builder : builders) {
            builder.reset();
        }
        int rows = 0;
        int keptRows = 0;
        for (long bytes = 0; rows < kept.length && bytes < MAX_BATCH_BYTES; rows++) {
            if (!records.next()) {
                exhausted = true;
                break;
            }
            if (appendRecord()) {
                kept[keptRows++] = rows;
            }
            int last = records.count - 1;
            bytes += records.starts[last] + records.lengths[last] - records.starts[0];
        }
        Batch batch = new Batch(
                Arrays.stream(builders).<Vector>map(VectorBuilder::build).toList(), rows);
        return keptRows == rows ? batch : batch.take(kept, keptRows);
    }

    /** Returns whether the row is to be kept. */
    private boolean appendRecord() {
        int badColumn = -1;
        for (int column = 0; column < positions.length; column++) {
            int field = positions[column];
            if (records.isNull(field, nullValue)) {
                builders[column].appendNull();
            } else if (!parsers[column].append(
                    records.data, records.starts[field], records.lengths[field], builders[column])) {
                builders[column].appendNull();
                badColumn = badColumn < 0 ? column : badColumn;
            }
        }
        // As in Spark, a query of only some columns does not notice a wrong number of fields.
        boolean wrongCount = records.count != storedCount && (positions.length == storedCount || options.multiLine);
        if (badColumn < 0 && !wrongCount) {
            return true;
        }
        if (options.mode == CsvOptions.Mode.FAILFAST) {
            throw Condition.MALFORMED_RECORD_IN_PARSING.subclassError(
                    "WITHOUT_SUGGESTION",
                    describe(badColumn) + " To read such fields as NULL, set the option mode to PERMISSIVE.");
        }
        if (malformed++ == 0) {
            firstProblem = describe(badColumn);
        }
        return options.mode == CsvOptions.Mode.PERMISSIVE;
    }

    private String describe(int badColumn) {
        if (badColumn < 0) {
            return "The record at " + records.place() + " has " + records.count + " fields for " + storedCount
                    + " columns.";
        }
        String value = records.text(positions[badColumn]);
        String shown = value.length() > MAX_SHOWN_CHARS ? value.substring(0, MAX_SHOWN_CHARS) + "..." : value;
        Field column = wanted.get(badColumn);
        return "At " + records.place() + ", the value '" + shown + "' of column `" + column.name() + "` is not a valid "
                + column.type() + ".";
    }

    private void report() {
        if (malformed > 0) {
            String outcome = options.mode == CsvOptions.Mode.PERMISSIVE
                    ? " What could not be read is NULL."
                    : " The record was dropped.";
            warnings.add(Condition.MALFORMED_RECORDS, firstProblem + outcome, malformed);
            malformed = 0;
        }
    }

    @Override
    public void close() {
        report();
        records.close();
    }
}
