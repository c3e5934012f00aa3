package dev.skep.engine.format.json;

import dev.skep.connector.Field;
import dev.skep.engine.format.CopiedFile;
import dev.skep.engine.format.lines.MalformedRows;
import dev.skep.engine.format.lines.RecordBatches;
import dev.skep.engine.storage.InputFile;
import dev.skep.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns records into batches, and deals with malformed ones as the mode says. */
final class JsonBatches extends RecordBatches {
    private final JsonRecords records;
    private final JsonRows rows;
    private final List<VectorBuilder> parsed = new ArrayList<>(columns);
    private final @Nullable VectorBuilder corruptText;

    JsonBatches(
            InputFile file,
            long start,
            long end,
            List<Field> stored,
            List<Field> wanted,
            JsonFormat.Reading reading,
            @Nullable CopiedFile copied) {
        super(wanted, new MalformedRows(reading.mode(), reading.warnings()));
        List<Field> fields = new ArrayList<>(wanted);
        int textColumn = wanted.indexOf(reading.textColumn());
        corruptText = textColumn < 0 ? null : parsed.remove(textColumn);
        fields.remove(reading.textColumn());
        rows = new JsonRows(
                copied == null ? reading.dialect() : new CopyingDialect(reading.dialect(), copied),
                Field.names(stored),
                fields);
        records = new JsonRecords(file, start, end, reading);
    }

    @Override
    protected int advance() {
        return records.next() ? records.tape.weight() : -1;
    }

    @Override
    protected boolean appendRecord() {
        String fault = records.fault;
        if (fault != null) {
            parsed.forEach(VectorBuilder::appendNull);
        }
        Supplier<String> problem = fault != null ? () -> fault : rows.append(records.tape, records.object, parsed);
        if (corruptText != null) {
            corruptText.appendObject(problem == null ? null : records.text());
        }
        return problem == null || malformed.keeps(() -> "At " + records.place() + ", " + problem.get());
    }

    @Override
    protected void closeFile() {
        records.close();
    }
}
