package dev.skep.engine.function;

import static dev.skep.connector.DataType.STRING;

import dev.skep.connector.DataType.BoundedString;
import dev.skep.engine.error.Condition;
import dev.skep.engine.function.value.Utf8;
import dev.skep.engine.function.value.ValueText;
import dev.skep.engine.vector.BytesBuilder;
import dev.skep.engine.vector.BytesVector;
import dev.skep.engine.vector.Vector;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fits strings to a CHAR or VARCHAR: spaces past the length are trimmed, and a CHAR is padded to it. */
final class LengthCheck implements Kernel {
    private static final byte[] SPACE = {' '};

    private final Kernel toText;
    private final BoundedString bound;
    private final @Nullable String targetColumn;
    private final BytesBuilder out = new BytesBuilder(STRING);

    LengthCheck(Kernel toText, BoundedString bound, @Nullable String targetColumn) {
        this.toText = toText;
        this.bound = bound;
        this.targetColumn = targetColumn;
    }

    @Override
    public Vector apply(List<Vector> arguments, int size) {
        BytesVector text = toText.apply(arguments, size).asBytes();
        out.reset();
        for (int row = 0; row < size; row++) {
            if (text.isNull(row)) {
                out.appendNull();
            } else {
                append(text, row);
            }
        }
        return out.build();
    }

    private void append(BytesVector text, int row) {
        int start = text.starts()[row];
        int length = text.lengths()[row];
        int characters = Utf8.count(text.data(), start, start + length);
        for (; characters > bound.length(); characters--) {
            if (text.data()[start + --length] != ' ') {
                throw Condition.EXCEED_LIMIT_LENGTH.error(
                        "The value " + new ValueText(ZoneOffset.UTC).describe(text, row) + " is too long for "
                                + (targetColumn == null ? "" : "the column `" + targetColumn + "` of ") + "the type "
                                + ValueText.quoted(bound) + ".");
            }
        }
        out.appendBytes(text.data(), start, length);
        for (; bound.padded() && characters < bound.length(); characters++) {
            out.extendLast(SPACE, 0, 1);
        }
    }
}
