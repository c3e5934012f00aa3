package dev.skep.engine.commit;

import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.storage.HeldLock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * The tables that another engine reads on a statement's behalf. It lists their files with no snapshot, so what it read
 * holds only if no commit moved any meanwhile.
 */
public final class OutsideReads {
    private final Tables tables;
    private final List<ReadSet> reads = new ArrayList<>();

    public OutsideReads(Tables tables) {
        this.tables = tables;
    }

    /** Whether the transaction has staged changes to the table, which no other engine can see. */
    public static boolean wouldMissWrites(TableDefinition table, Transaction transaction) {
        return !transaction.writesTo(table.id()).isEmpty();
    }

    /** Waits for a commit that is still moving the table's files. */
    public void begin(TableDefinition table, Predicate<String> partitions, CommitContext context) {
        TableLog log = tables.log(table.location());
        long version = log.newest();
        if (!log.isSettled(version)) {
            try (HeldLock unused =
                    tables.lockAndSettle(table.location(), table.name().toString(), "a read by Spark", context)) {
                version = log.newest();
            }
        }
        reads.add(ReadSet.ofPartitions(table, version, partitions, null));
    }

    public void requireUnchanged() {
        for (ReadSet read : reads) {
            try {
                read.check(tables.log(read.table().location()));
            } catch (SkepException e) {
                throw e.is(Condition.CONCURRENT_WRITE)
                        ? e.reworded("Another commit changed " + read.table().name()
                                + " while Spark was reading it. Nothing was changed; run the statement again.")
                        : e;
            }
        }
    }
}
