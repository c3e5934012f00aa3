package dev.skep.jdbc.parameter;

import dev.skep.engine.error.Condition;
import dev.skep.jdbc.error.SqlErrors;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.sql.SQLException;

/** Reads what a parameter's stream holds, up to a length. */
public final class Streams {
    private Streams() {}

    public static byte[] bytes(InputStream stream, long length) throws SQLException {
        SqlErrors.require(length >= 0, "length", length);
        try {
            return stream.readNBytes((int) Math.min(length, Integer.MAX_VALUE));
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    public static String text(Reader reader, long length) throws SQLException {
        SqlErrors.require(length >= 0, "length", length);
        StringBuilder text = new StringBuilder();
        char[] buffer = new char[4096];
        try {
            for (int read = 0; read >= 0 && text.length() < length; ) {
                read = reader.read(buffer, 0, (int) Math.min(buffer.length, length - text.length()));
                text.append(buffer, 0, Math.max(read, 0));
            }
        } catch (IOException e) {
            throw unreadable(e);
        }
        return text.toString();
    }

    private static SQLException unreadable(IOException cause) {
        return SqlErrors.translate(Condition.io("read", "a parameter's stream", cause));
    }
}
