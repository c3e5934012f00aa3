package dev.skep.engine.commit;

import dev.skep.engine.storage.HeldLock;
import dev.skep.engine.storage.Storage;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.UUID;
import org.apache.hadoop.fs.Path;

/**
 * One transaction's staging directory in one table, named as Hive names its own, and the lease on it. The lease is a
 * locked file of the same name in Skep's state: once that lock is free, the directory's owner is gone.
 */
public final class StagingDirectory {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd_HH-mm-ss_SSS", Locale.ROOT).withZone(ZoneOffset.UTC);
    static final String ANY_ENGINES = ".hive-staging";
    private static final String PREFIX = ANY_ENGINES + "_hive_";
    private static final int FIRST_OUTPUT = 10_000;

    private final Storage storage;
    private final TableLog log;
    private final String name;
    private final HeldLock lease;
    private int outputs;

    private StagingDirectory(Storage storage, TableLog log, String name, HeldLock lease) {
        this.storage = storage;
        this.log = log;
        this.name = name;
        this.lease = lease;
    }

    static StagingDirectory lease(Storage storage, TableLog log) {
        storage.makeDirectories(log.state("leases"));
        while (true) {
            String name = PREFIX + TIME.format(Instant.now()) + "_"
                    + (UUID.randomUUID().getLeastSignificantBits() >>> 1) + "-1";
            Path file = leaseFile(log, name);
            HeldLock lease = storage.tryLock(file, "");
            if (lease != null) {
                boolean kept = false;
                try {
                    // A sweep may have taken the new file for a dead one before it was locked.
                    kept = storage.exists(file);
                } finally {
                    if (!kept) {
                        lease.close();
                    }
                }
                if (kept) {
                    return new StagingDirectory(storage, log, name, lease);
                }
            }
        }
    }

    /** Removes the staging of writers that are gone. The caller holds the table's lock and has settled its log. */
    static int sweep(Storage storage, TableLog log) {
        int swept = 0;
        for (String name : storage.names(log.state("leases"))) {
            HeldLock free = name.startsWith(PREFIX) ? storage.tryLock(leaseFile(log, name), "") : null;
            if (free != null) {
                new StagingDirectory(storage, log, name, free).remove();
                swept++;
            }
        }
        return swept;
    }

    /** Names the directory for one more write, relative to the table: {@code -ext-10000}, then {@code -ext-10001}. */
    public String newOutput() {
        return output(outputs++);
    }

    /** The file that ends the newest output's job, relative to the table. */
    public String successMarker() {
        return output(outputs - 1) + "/_SUCCESS";
    }

    boolean isLeased() {
        return isLeased(storage, log, name);
    }

    static boolean isLeased(Storage storage, TableLog log, String name) {
        return storage.exists(leaseFile(log, name));
    }

    void remove() {
        try (lease) {
            storage.deleteTree(log.file(name));
            storage.delete(leaseFile(log, name));
        }
    }

    /** Leaves the files to whoever next locks the table, who applies what was committed before sweeping. */
    void abandon() {
        lease.close();
    }

    private String output(int number) {
        return name + "/-ext-" + (FIRST_OUTPUT + number);
    }

    private static Path leaseFile(TableLog log, String name) {
        return log.state("leases/" + name);
    }
}
