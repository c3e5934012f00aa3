package dev.skep.engine.function.string;

import dev.skep.engine.function.Kernels;
import dev.skep.engine.function.Row;
import dev.skep.engine.vector.BytesBuilder;
import dev.skep.engine.vector.VectorBuilder;
import java.util.Locale;

/** Changes ASCII text in a reused buffer, and leaves other text to the JDK. */
final class CaseChange implements Kernels.RowWriter {
    private final boolean upper;
    private byte[] changed = {};

    CaseChange(boolean upper) {
        this.upper = upper;
    }

    @Override
    public void write(Row row, VectorBuilder out) {
        byte[] data = row.data(0);
        int start = row.start(0);
        int length = row.length(0);
        if (changed.length < length) {
            changed = new byte[length];
        }
        int firstLetter = upper ? 'a' : 'A';
        for (int i = 0; i < length; i++) {
            byte character = data[start + i];
            if (character < 0) {
                String text = row.getString(0);
                out.appendObject(upper ? text.toUpperCase(Locale.ROOT) : text.toLowerCase(Locale.ROOT));
                return;
            }
            changed[i] =
                    (byte) (character >= firstLetter && character < firstLetter + 26 ? character ^ 0x20 : character);
        }
        ((BytesBuilder) out).appendBytes(changed, 0, length);
    }
}
