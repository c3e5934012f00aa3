package dev.skep.jdbc.remote;

import dev.skep.engine.error.Warnings;
import dev.skep.jdbc.backend.Backend;
import java.time.ZoneId;
import java.util.List;

/**
 * What a client knows of its session. Every reply that could change it brings it anew.
 *
 * @param warnings those of the last commit
 */
public record SessionView(
        boolean autoCommit, boolean readOnly, String database, ZoneId zone, List<Warnings.Warning> warnings) {
    public static SessionView of(Backend backend) {
        return new SessionView(
                backend.autoCommit(), backend.isReadOnly(), backend.database(), backend.zone(), backend.warnings());
    }

    static SessionView read(MessageReader in) {
        return new SessionView(in.flag(), in.flag(), in.text(), ZoneId.of(in.text()), in.list(Reply::readWarning));
    }

    void write(MessageWriter out) {
        out.flag(autoCommit).flag(readOnly).text(database).text(zone.getId()).list(warnings, Reply::writeWarning);
    }
}
