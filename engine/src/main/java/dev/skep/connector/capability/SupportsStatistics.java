package dev.skep.connector.capability;

import dev.skep.connector.Field;
import dev.skep.connector.Table;
import java.util.List;

/** A table that tells the optimizer what it holds, without starting a scan. */
public interface SupportsStatistics extends Table {
    /** The result only guides the order of joins, so a quick guess is better than a slow count. */
    Statistics statistics(List<Field> columns);
}
