package dev.skep.engine.config;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What a URL fixes for all the connections that share an engine.
 *
 * @param retain how long replaced files and finished log entries are kept
 * @param sync whether a commit waits for the disk
 */
public record EngineSettings(int threads, long memory, Duration retain, boolean sync) {
    public static final List<String> KEYS = List.of("threads", "memory", "retain", "sync");

    private static final int MAX_THREADS = 1024;

    /** Each thread has buffers that cannot spill. */
    private static final long HEAP_PER_THREAD = 60 << 20;

    /** The rest of the heap is left for the host application and for buffers too small to count. */
    private static final double DEFAULT_SHARE_OF_HEAP = 0.4;

    /** Takes the {@link #KEYS} from the map and ignores the rest. */
    public static EngineSettings of(Map<String, String> settings) {
        Runtime runtime = Runtime.getRuntime();
        String threads = settings.get("threads");
        String memory = settings.get("memory");
        return new EngineSettings(
                threads == null
                        ? Math.min(
                                runtime.availableProcessors(), (int) Math.max(2, runtime.maxMemory() / HEAP_PER_THREAD))
                        : (int) Quantities.count("threads", threads, 1, MAX_THREADS),
                memory == null
                        ? (long) (runtime.maxMemory() * DEFAULT_SHARE_OF_HEAP)
                        : Quantities.bytes("memory", memory),
                Quantities.duration("retain", settings.getOrDefault("retain", "1h")),
                Quantities.flag("sync", settings.getOrDefault("sync", "true")));
    }
}
