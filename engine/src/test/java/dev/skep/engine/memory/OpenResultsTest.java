package dev.skep.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class OpenResultsTest {
    private static final long MEGABYTE = 1 << 20;

    private final OpenResults results = new OpenResults(4 * MEGABYTE);
    private final List<String> displaced = new ArrayList<>();

    @Test
    void abandonedResultsGiveWayAndOthersDoNot() {
        open("read", MEGABYTE, Duration.ZERO);
        open("abandoned", MEGABYTE, Duration.ofHours(1));
        open("paused", MEGABYTE, Duration.ofSeconds(5));
        open("also read", MEGABYTE, Duration.ZERO);
        open("small", 1000, Duration.ZERO);
        assertThat(displaced).isEmpty();

        open("new", MEGABYTE / 2, Duration.ZERO);
        assertThat(displaced).containsExactly("abandoned");
        assertThatThrownBy(() -> open("one too many", MEGABYTE, Duration.ZERO)).hasMessageContaining("5 open results");
    }

    private void open(String name, long bytes, Duration unused) {
        results.admit(new OpenResults.Result() {
            @Override
            public long heldBytes() {
                return bytes;
            }

            @Override
            public void closeIfUnusedFor(Duration time) {
                if (unused.compareTo(time) >= 0) {
                    displaced.add(name);
                    results.leave(this);
                }
            }
        });
    }
}
