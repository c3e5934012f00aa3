package dev.skep.jdbc.result;

import dev.skep.jdbc.error.SqlErrors;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.Blob;
import java.sql.SQLException;
import java.util.Arrays;

/** A BINARY value in memory. Changing it changes no table. The JDK's SerialBlob cannot grow, which {@code createBlob} needs. */
public final class SkepBlob implements Blob {
    private byte[] bytes;
    private int size;

    public SkepBlob(byte[] bytes) {
        this.bytes = bytes;
        size = bytes.length;
    }

    @Override
    public long length() {
        return size;
    }

    @Override
    public byte[] getBytes(long position, int length) throws SQLException {
        int from = offset(position);
        SqlErrors.require(length >= 0, "length", length);
        return Arrays.copyOfRange(bytes, from, from + Math.min(length, size - from));
    }

    @Override
    public InputStream getBinaryStream() {
        return new ByteArrayInputStream(bytes, 0, size);
    }

    @Override
    public InputStream getBinaryStream(long position, long length) throws SQLException {
        return new ByteArrayInputStream(getBytes(position, (int) Math.min(length, size)));
    }

    @Override
    public long position(byte[] pattern, long start) throws SQLException {
        for (int at = offset(start); at + pattern.length <= size; at++) {
            if (Arrays.equals(bytes, at, at + pattern.length, pattern, 0, pattern.length)) {
                return at + 1L;
            }
        }
        return -1;
    }

    @Override
    public long position(Blob pattern, long start) throws SQLException {
        return position(pattern.getBytes(1, (int) pattern.length()), start);
    }

    @Override
    public int setBytes(long position, byte[] source) throws SQLException {
        return setBytes(position, source, 0, source.length);
    }

    @Override
    public int setBytes(long position, byte[] source, int from, int length) throws SQLException {
        SqlErrors.require(from >= 0 && length >= 0 && length <= source.length - from, "length", length);
        put(offset(position), source, from, length);
        return length;
    }

    @Override
    public OutputStream setBinaryStream(long position) throws SQLException {
        int start = offset(position);
        return new OutputStream() {
            private int at = start;

            @Override
            public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] source, int from, int length) {
                put(at, source, from, length);
                at += length;
            }
        };
    }

    @Override
    public void truncate(long length) throws SQLException {
        size = offset(length + 1);
    }

    @Override
    public void free() {
        bytes = new byte[0];
        size = 0;
    }

    private void put(int at, byte[] source, int from, int length) {
        if (at + length > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(at + length, 2 * bytes.length));
        }
        System.arraycopy(source, from, bytes, at, length);
        size = Math.max(size, at + length);
    }

    private int offset(long position) throws SQLException {
        SqlErrors.require(position >= 1 && position <= size + 1L, "position", position);
        return (int) position - 1;
    }
}
