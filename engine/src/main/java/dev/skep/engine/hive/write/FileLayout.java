package dev.skep.engine.hive.write;

import dev.skep.connector.Field;
import dev.skep.engine.format.FileFormat;
import dev.skep.engine.format.FileJoiner;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * How one write makes its files, and when it ends one and starts the next.
 *
 * @param joiner present if the files that several tasks write for one small partition become one
 */
public record FileLayout(
        FileFormat format,
        List<Field> columns,
        long targetBytes,
        long maxRows,
        LongSupplier encoderBytes,
        Optional<FileJoiner> joiner) {}
