package dev.skep.engine.commit;

import static java.util.Objects.requireNonNull;

/** A user's name for a commit, with a hash of the SQL and the parameters that made it. */
public record WriteId(String id, String sqlHash) {
    public WriteId {
        requireNonNull(id, "id");
        requireNonNull(sqlHash, "sqlHash");
    }
}
