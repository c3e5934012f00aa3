package dev.skep.engine.hive.write;

/**
 * The rows that may share a file.
 *
 * @param partition empty if the table has none
 */
record FileGroup(String partition, int bucket) {
    static final int NO_BUCKET = -1;
}
