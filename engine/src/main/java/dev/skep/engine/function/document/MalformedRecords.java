package dev.skep.engine.function.document;

import static dev.skep.connector.DataType.STRING;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import dev.skep.engine.error.Condition;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.Row;
import dev.skep.engine.function.value.ValueText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What becomes of a text that could be read only in part, or not at all, as a value of a type. */
final class MalformedRecords {
    private final String function;
    private final DataType type;
    private final boolean failsFast;
    private final int textField;

    MalformedRecords(Invocation call, DataType type, Options options) {
        function = call.name();
        this.type = type;
        String mode = options.text("mode", "PERMISSIVE");
        if (mode.equalsIgnoreCase("DROPMALFORMED")) {
            throw Condition.INVALID_FORMAT.error(
                    "`" + function + "` cannot drop a record. Use the mode PERMISSIVE or FAILFAST.");
        }
        failsFast = mode.equalsIgnoreCase("FAILFAST");
        String name = options.text("columnNameOfCorruptRecord", "_corrupt_record");
        textField = type instanceof StructType struct ? struct.fields().indexOf(new Field(name, STRING)) : -1;
    }

    /** The field of the struct that receives a malformed text, or -1. */
    int textField() {
        return textField;
    }

    /** The result for a malformed first argument, of which so much could be read. */
    @Nullable
    Object recover(Row row, @Nullable Object partial) {
        if (failsFast) {
            throw Condition.MALFORMED_RECORD_IN_PARSING.subclassError(
                    "WITHOUT_SUGGESTION",
                    "`" + function + "` cannot read " + row.describe(0) + " as " + ValueText.quoted(type)
                            + ". The mode PERMISSIVE gives NULLs instead.");
        }
        if (!(type instanceof StructType struct)) {
            return partial;
        }
        List<@Nullable Object> fields = new ArrayList<>(
                partial instanceof List<?> read
                        ? read
                        : Collections.nCopies(struct.fields().size(), null));
        if (textField >= 0) {
            fields.set(textField, row.getString(0));
        }
        return fields;
    }
}
