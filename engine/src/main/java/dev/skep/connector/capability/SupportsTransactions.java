package dev.skep.connector.capability;

import dev.skep.connector.Table;
import dev.skep.connector.TableTransaction;

/** A table whose {@link BatchWrite#commit} adds to a transaction, which the session commits or rolls back later. */
public interface SupportsTransactions extends Table {
    /**
     * The same object for all tables that can be committed together, from {@link StatementScope#transaction}. A session
     * writes to one at a time.
     */
    TableTransaction transaction();
}
