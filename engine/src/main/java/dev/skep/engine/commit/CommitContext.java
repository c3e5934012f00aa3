package dev.skep.engine.commit;

import dev.skep.engine.error.Cancellation;
import dev.skep.engine.profile.Profile;
import java.time.Duration;

/**
 * What a commit needs from its statement.
 *
 * @param writeId the user's name for the commit, or empty
 */
public record CommitContext(Duration lockTimeout, String writeId, Cancellation cancellation, Profile profile) {}
