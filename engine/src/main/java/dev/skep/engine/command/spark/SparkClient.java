package dev.skep.engine.command.spark;

import dev.skep.engine.config.SparkAddress;
import dev.skep.engine.error.Cancellation;
import java.util.Map;

/** The service by which the engine finds its optional Spark Connect client. Programs do not implement it. */
public interface SparkClient {
    /** The cancellation stops whatever the session is waiting for, on the cluster too. */
    Session open(SparkAddress address, String user, Cancellation cancellation);

    /** A new session on the cluster. Spark's errors are thrown with their own condition and SQLState. */
    interface Session extends AutoCloseable {
        void set(Map<String, String> settings);

        /** As {@link #set}, but passes over the keys that the cluster does not let a session change. */
        void suggest(Map<String, String> settings);

        void execute(String sql);

        /** Runs a query whose result is one BIGINT, named {@code n}. */
        long number(String query);

        /** Stops what the session still runs, if the cluster can be reached. */
        @Override
        void close();
    }
}
