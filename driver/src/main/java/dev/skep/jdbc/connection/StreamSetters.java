package dev.skep.jdbc.connection;

import dev.skep.jdbc.error.SqlErrors;
import dev.skep.jdbc.parameter.Streams;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** JDBC's setters of streams and large objects, which are read at once. */
public abstract class StreamSetters extends SkepStatement implements PreparedStatement {
    StreamSetters(SkepConnection connection, int holdability) {
        super(connection, null, holdability);
    }

    @Override
    public void setBinaryStream(int number, @Nullable InputStream value) throws SQLException {
        setBinaryStream(number, value, Long.MAX_VALUE);
    }

    @Override
    public void setBinaryStream(int number, @Nullable InputStream value, int length) throws SQLException {
        setBinaryStream(number, value, (long) length);
    }

    @Override
    public void setBinaryStream(int number, @Nullable InputStream value, long length) throws SQLException {
        setObject(number, value == null ? null : Streams.bytes(value, length));
    }

    @Override
    public void setAsciiStream(int number, @Nullable InputStream value) throws SQLException {
        setAsciiStream(number, value, Long.MAX_VALUE);
    }

    @Override
    public void setAsciiStream(int number, @Nullable InputStream value, int length) throws SQLException {
        setAsciiStream(number, value, (long) length);
    }

    @Override
    public void setAsciiStream(int number, @Nullable InputStream value, long length) throws SQLException {
        setObject(number, value == null ? null : new String(Streams.bytes(value, length), StandardCharsets.US_ASCII));
    }

    @Override
    public void setCharacterStream(int number, @Nullable Reader value) throws SQLException {
        setCharacterStream(number, value, Long.MAX_VALUE);
    }

    @Override
    public void setCharacterStream(int number, @Nullable Reader value, int length) throws SQLException {
        setCharacterStream(number, value, (long) length);
    }

    @Override
    public void setCharacterStream(int number, @Nullable Reader value, long length) throws SQLException {
        setObject(number, value == null ? null : Streams.text(value, length));
    }

    @Override
    public void setBlob(int number, @Nullable InputStream value) throws SQLException {
        setBinaryStream(number, value);
    }

    @Override
    public void setBlob(int number, @Nullable InputStream value, long length) throws SQLException {
        setBinaryStream(number, value, length);
    }

    @Override
    public void setClob(int number, @Nullable Reader value) throws SQLException {
        setCharacterStream(number, value);
    }

    @Override
    public void setClob(int number, @Nullable Reader value, long length) throws SQLException {
        setCharacterStream(number, value, length);
    }

    @Override
    public void setNClob(int number, @Nullable Reader value) throws SQLException {
        setCharacterStream(number, value);
    }

    @Override
    public void setNClob(int number, @Nullable Reader value, long length) throws SQLException {
        setCharacterStream(number, value, length);
    }

    @Override
    public void setNCharacterStream(int number, @Nullable Reader value) throws SQLException {
        setCharacterStream(number, value);
    }

    @Override
    public void setNCharacterStream(int number, @Nullable Reader value, long length) throws SQLException {
        setCharacterStream(number, value, length);
    }

    @Override
    public void setBlob(int number, java.sql.@Nullable Blob value) throws SQLException {
        setObject(number, value);
    }

    @Override
    public void setClob(int number, java.sql.@Nullable Clob value) throws SQLException {
        setObject(number, value);
    }

    @Override
    public void setNClob(int number, java.sql.@Nullable NClob value) throws SQLException {
        setObject(number, value);
    }

    @Override
    public void setSQLXML(int number, java.sql.@Nullable SQLXML value) throws SQLException {
        setString(number, value == null ? null : value.getString());
    }

    @Override
    @Deprecated
    public void setUnicodeStream(int number, InputStream value, int length) throws SQLException {
        throw SqlErrors.unsupported("setUnicodeStream");
    }
}
