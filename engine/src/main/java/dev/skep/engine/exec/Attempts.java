package dev.skep.engine.exec;

import java.io.IOException;
import java.util.function.IntFunction;
import org.slf4j.LoggerFactory;

/** Tries a task again when it meets an I/O error. An error in the data would only come again, so it ends the task. */
public final class Attempts {
    private static final int MOST = 3;

    private Attempts() {}

    /** Gives {@code attempt} the numbers from 0. An attempt that fails must leave nothing behind that counts. */
    public static <T> T run(Execution execution, IntFunction<T> attempt) {
        for (int number = 0; ; number++) {
            try {
                return attempt.apply(number);
            } catch (RuntimeException e) {
                execution.checkRunning();
                if (number + 1 == MOST || !(e.getCause() instanceof IOException)) {
                    throw e;
                }
                LoggerFactory.getLogger(Attempts.class).warn("Trying a task again after {}", e.getMessage());
            }
        }
    }
}
