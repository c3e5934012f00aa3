package dev.skep.engine.commit;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** A locked table's partitions, as a statement changes them. Locations are as the catalog records them. */
public interface PartitionEditor extends TableContents {
    /** With no location, the partition lies where its name says. */
    void add(String partition, @Nullable String location);

    /** No file moves. */
    void setLocation(String partition, String location);

    void drop(Collection<String> partitions, LogEntry.Remains remains);

    /** Files that the table owns, and shares with nobody, move to where the new name says. Others stay. */
    void rename(String from, String to, boolean ownsFiles);
}
