package dev.skep.engine.commit;

import dev.skep.engine.storage.Json;
import dev.skep.engine.storage.Storage;
import dev.skep.engine.storage.Warehouse;
import java.util.UUID;
import org.apache.hadoop.fs.Path;

/** The outcomes of commits that span locations. Whoever creates a transaction's file first decides it. */
final class TransactionFiles {
    private final Storage storage;
    private final Path directory;

    record Outcome(boolean committed) {}

    TransactionFiles(Warehouse warehouse) {
        storage = warehouse.storage();
        directory = warehouse.state("transactions");
    }

    boolean isCommitted(String transaction) {
        Outcome outcome = Json.read(storage, file(transaction), Outcome.class);
        return outcome != null && outcome.committed;
    }

    /** Proposes an outcome, and returns whether the transaction is committed. */
    boolean decide(String transaction, boolean commit) {
        storage.makeDirectories(directory);
        Path temporary = Storage.child(directory, UUID.randomUUID() + ".tmp");
        boolean first = storage.createWhole(file(transaction), Json.toBytes(new Outcome(commit)), temporary);
        return first ? commit : isCommitted(transaction);
    }

    /** For a transaction all of whose entries are durably marked. */
    void forget(String transaction) {
        storage.delete(file(transaction));
    }

    private Path file(String transaction) {
        return Storage.child(directory, transaction + ".json");
    }
}
