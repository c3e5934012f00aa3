package dev.skep.jdbc.connection;

import dev.skep.jdbc.backend.Backend;
import java.sql.Connection;
import java.sql.SQLException;

/** Lets the command line past JDBC, to a statement's progress and its results' own types. */
public final class Backends {
    private Backends() {}

    public static Backend of(Connection connection) throws SQLException {
        return connection.unwrap(SkepConnection.class).skepMeta().backend();
    }
}
