package dev.skep.connector;

import java.util.List;
import java.util.OptionalLong;

/** One read of a table. */
public interface Scan {
    /** The parts, in the table's order if it has one. They are read in parallel. */
    List<Split> splits();

    /** A guess at the number of rows, for the optimiser. */
    default OptionalLong estimatedRows() {
        return OptionalLong.empty();
    }
}
