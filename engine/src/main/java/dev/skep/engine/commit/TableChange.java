package dev.skep.engine.commit;

import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableId;
import dev.skep.engine.catalog.TableName;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** What one statement does to one table. What it replaces is worked out only under the table's lock. */
public sealed interface TableChange {
    String REPAIR = "REPAIR";

    TableDefinition table();

    /** The statement, as DESCRIBE HISTORY shows it. */
    String operation();

    default boolean takesName() {
        return this instanceof Create || this instanceof Arrive || this instanceof Undrop;
    }

    /** Whether it can do without the catalog's list of the table's partitions, if that is lost. */
    default boolean needsNoPartitions() {
        return this instanceof Drop || (this instanceof EditPartitions edit && edit.operation.equals(REPAIR));
    }

    static List<Write> writesTo(TableId table, List<TableChange> changes) {
        return changes.stream()
                .filter(change -> change instanceof Write && change.table().id().equals(table))
                .map(Write.class::cast)
                .toList();
    }

    /** Whether it is a way to make room on a full disk. */
    default boolean onlyRemoves() {
        return this instanceof Drop
                || this instanceof EditPartitions
                || (this instanceof Write write && write.files().isEmpty());
    }

    default boolean givesUpName() {
        return this instanceof Drop || this instanceof Leave || this instanceof Supersede;
    }

    record Create(TableDefinition table, IfExists ifExists) implements TableChange {
        public enum IfExists {
            FAIL,
            IGNORE,
            /** The statement would have replaced it, had it been there when that began. */
            CONFLICT,
            REPLACE_VIEW;

            public SkepException refusal(TableName name) {
                return this == CONFLICT
                        ? Condition.CONCURRENT_WRITE.error("Another commit created " + name
                                + " while this ran. Nothing was changed; run it again.")
                        : Tables.alreadyExists(name);
            }
        }

        @Override
        public String operation() {
            return table.view() == null ? "CREATE TABLE" : "CREATE VIEW";
        }
    }

    /** Brings back the table that the entry {@code version} of its location dropped. */
    record Undrop(TableDefinition table, long version) implements TableChange {
        @Override
        public String operation() {
            return "UNDROP TABLE";
        }
    }

    /** With {@code purges}, a managed table's files are deleted, and not retired. */
    record Drop(TableDefinition table, boolean purges) implements TableChange {
        @Override
        public String operation() {
            return table.view() == null ? "DROP TABLE" : "DROP VIEW";
        }
    }

    /** Drops a table for one that the same commit creates at its location. */
    record Supersede(TableDefinition table, boolean retiresFiles) implements TableChange {
        @Override
        public String operation() {
            return "REPLACE TABLE";
        }
    }

    /** The half of a move that drops the old record. */
    record Leave(TableMove move) implements TableChange {
        @Override
        public TableDefinition table() {
            return move.from();
        }

        @Override
        public String operation() {
            return move.operation();
        }
    }

    /** The half of a move that creates the new record. */
    record Arrive(TableMove move) implements TableChange {
        @Override
        public TableDefinition table() {
            return move.to();
        }

        @Override
        public String operation() {
            return move.operation();
        }
    }

    /** Changes the record as it is once the table is locked, so that concurrent changes add up. */
    record Alter(TableDefinition table, String operation, Redefinition redefinition) implements TableChange {}

    interface Redefinition {
        /** Keeps the table's id, location and partition columns. */
        TableDefinition apply(TableDefinition current, BooleanSupplier hasFiles);
    }

    record EditPartitions(TableDefinition table, String operation, Consumer<PartitionEditor> edit)
            implements TableChange {}

    /** Retires the files that LOAD DATA has taken in, given by their locations. */
    record Consume(TableDefinition table, List<DataFile> sources) implements TableChange {
        @Override
        public String operation() {
            return "LOAD DATA";
        }
    }

    /** Removes all that lies in the target of INSERT OVERWRITE DIRECTORY, and puts a staged marker there last. */
    record ClearDirectory(TableDefinition table, String marker) implements TableChange {
        @Override
        public String operation() {
            return "INSERT OVERWRITE";
        }
    }

    record Restore(TableDefinition table, long version) implements TableChange {
        @Override
        public String operation() {
            return "RESTORE";
        }
    }

    /**
     * Adds staged files, after emptying the partitions that it replaces.
     *
     * @param partitions those that exist afterwards, with or without files
     */
    record Write(
            TableDefinition table,
            String operation,
            Replacement replacement,
            Set<String> partitions,
            List<FileMove> files,
            long rows)
            implements TableChange {}

    sealed interface Replacement {
        Replacement NOTHING = new Named(Set.of());

        record Named(Set<String> partitions) implements Replacement {}

        /** All partitions that pass a test; with {@code drop}, those that get no new rows leave the catalog. */
        record Matching(Predicate<String> test, boolean drop) implements Replacement {}

        /** Files that the statement has rewritten, by partition. It fails if one of them is gone. */
        record Files(Map<String, List<DataFile>> files) implements Replacement {}

        /** The write does nothing at all if this partition exists. */
        record UnlessExists(String partition) implements Replacement {}
    }
}
