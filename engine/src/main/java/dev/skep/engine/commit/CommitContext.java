package dev.skep.engine.commit;

import dev.skep.connector.TableTransaction;
import dev.skep.engine.config.SessionSettings;
import dev.skep.engine.error.Cancellation;
import dev.skep.engine.profile.Profile;
import java.time.Duration;

/**
 * What a commit needs from its statement.
 *
 * @param writeId the user's name for the commit, or empty
 * @param settings the session's
 */
public record CommitContext(
        Duration lockTimeout, String writeId, SessionSettings settings, Cancellation cancellation, Profile profile)
        implements TableTransaction.CommitRequest {
    @Override
    public void checkRunning() {
        cancellation.check();
    }
}
