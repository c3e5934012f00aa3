package dev.skep.connector;

import java.util.List;

/**
 * One write to a table. The engine runs at least one task, even with no input, and ends with {@link #commit} or
 * {@link #abort}. It never calls two of these methods at once.
 */
public interface BatchWrite {
    /**
     * The positions of the columns by which rows should be grouped. If there are any, all rows of a batch agree on
     * them, and a writer gets the batches of one group in a row.
     */
    default List<Integer> groupingColumns() {
        return List.of();
    }

    /** What the engine calls. Override it if the write needs more than groups by its own columns. */
    default Distribution distribution() {
        return Distribution.groupedBy(groupingColumns());
    }

    WriterFactory writerFactory();

    /** Hears of each task's message as soon as that task has committed. */
    default void onTaskCommit(CommitMessage message) {}

    /** Makes the write visible, given one message for each task, in task order. If it throws, abort follows. */
    void commit(List<CommitMessage> messages);

    /** Discards the write, given the messages of the tasks that did commit. No writer is running any more. */
    void abort(List<CommitMessage> messages);
}
