package dev.skep.engine.hive;

import dev.skep.connector.Field;
import dev.skep.engine.format.FileFormat;
import java.util.List;

/** How one write makes its files, and when it ends one and starts the next. */
record FileLayout(FileFormat format, List<Field> columns, long targetBytes, long maxRows, long encoderBytes) {}
