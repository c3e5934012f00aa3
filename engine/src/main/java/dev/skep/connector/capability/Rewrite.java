package dev.skep.connector.capability;

import dev.skep.connector.BatchWrite;
import dev.skep.connector.Split;
import dev.skep.connector.WriteRequest;
import java.util.List;

/** A write that takes the place of some of a table's rows or files. */
public interface Rewrite {
    /** Old rows that are to be written again, with all the table's columns. A table that records deletions has none. */
    List<Split> copiedRows();

    /** Starts the write, which gets the copied rows and any new ones. Its commit also removes what they replace. */
    BatchWrite newWrite(WriteRequest request);
}
