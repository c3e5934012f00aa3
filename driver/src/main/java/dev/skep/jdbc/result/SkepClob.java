package dev.skep.jdbc.result;

import dev.skep.jdbc.error.SqlErrors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.SQLException;

/** A STRING value in memory. Changing it changes no table. The JDK's SerialClob cannot grow, and is no NClob. */
public final class SkepClob implements NClob {
    private final StringBuilder text;

    public SkepClob(String text) {
        this.text = new StringBuilder(text);
    }

    @Override
    public long length() {
        return text.length();
    }

    @Override
    public String getSubString(long position, int length) throws SQLException {
        int from = offset(position);
        SqlErrors.require(length >= 0, "length", length);
        return text.substring(from, from + Math.min(length, text.length() - from));
    }

    @Override
    public Reader getCharacterStream() {
        return new StringReader(toString());
    }

    @Override
    public Reader getCharacterStream(long position, long length) throws SQLException {
        return new StringReader(getSubString(position, (int) Math.min(length, text.length())));
    }

    @Override
    public InputStream getAsciiStream() {
        return new ByteArrayInputStream(toString().getBytes(StandardCharsets.US_ASCII));
    }

    @Override
    public long position(String pattern, long start) throws SQLException {
        int at = text.indexOf(pattern, offset(start));
        return at < 0 ? -1 : at + 1L;
    }

    @Override
    public long position(Clob pattern, long start) throws SQLException {
        return position(pattern.getSubString(1, (int) pattern.length()), start);
    }

    @Override
    public int setString(long position, String source) throws SQLException {
        return setString(position, source, 0, source.length());
    }

    @Override
    public int setString(long position, String source, int from, int length) throws SQLException {
        SqlErrors.require(from >= 0 && length >= 0 && length <= source.length() - from, "length", length);
        int at = offset(position);
        text.replace(at, at + length, source.substring(from, from + length));
        return length;
    }

    @Override
    public Writer setCharacterStream(long position) throws SQLException {
        int start = offset(position);
        return new Writer() {
            private int at = start;

            @Override
            public void write(char[] source, int from, int length) {
                text.replace(at, at + length, new String(source, from, length));
                at += length;
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
    }

    @Override
    public OutputStream setAsciiStream(long position) throws SQLException {
        Writer writer = setCharacterStream(position);
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                writer.write(value & 0xFF);
            }

            @Override
            public void write(byte[] source, int from, int length) throws IOException {
                writer.write(new String(source, from, length, StandardCharsets.ISO_8859_1));
            }
        };
    }

    @Override
    public void truncate(long length) throws SQLException {
        text.setLength(offset(length + 1));
    }

    @Override
    public void free() {
        text.setLength(0);
    }

    @Override
    public String toString() {
        return text.toString();
    }

    private int offset(long position) throws SQLException {
        SqlErrors.require(position >= 1 && position <= text.length() + 1L, "position", position);
        return (int) position - 1;
    }
}
