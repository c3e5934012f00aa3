package dev.skep.jdbc.result;

import dev.skep.jdbc.error.SqlErrors;
import java.sql.SQLException;
import java.sql.Wrapper;

/** A JDBC object that wraps no other. */
public interface SelfWrapper extends Wrapper {
    @Override
    default <T> T unwrap(Class<T> type) throws SQLException {
        SqlErrors.require(isWrapperFor(type), "type to unwrap", type);
        return type.cast(this);
    }

    @Override
    default boolean isWrapperFor(Class<?> type) {
        return type != null && type.isInstance(this);
    }
}
