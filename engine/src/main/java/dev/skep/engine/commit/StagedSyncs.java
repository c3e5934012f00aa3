package dev.skep.engine.commit;

import dev.skep.engine.error.SkepException;
import dev.skep.engine.storage.Syncer;
import java.util.Collection;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The syncs of a transaction's staging. They run side by side while the commit takes its locks and writes its record,
 * which appears only once they have all succeeded.
 */
final class StagedSyncs {
    private final Syncer.Backlog backlog;
    private @Nullable SkepException failure;

    StagedSyncs(Syncer syncer) {
        backlog = syncer.newBacklog();
    }

    void start(Collection<Path> paths) {
        paths.forEach(backlog::add);
    }

    /** A failure is kept, since a second sync of the same file may report success for bytes that are lost. */
    void settle() {
        try {
            backlog.await();
        } catch (SkepException e) {
            failure = e;
        }
    }

    void require() {
        settle();
        if (failure != null) {
            throw failure;
        }
    }

    /** For a transaction that has nothing staged any more. */
    void forget() {
        failure = null;
    }
}
