package dev.skep.connector;

import java.util.List;
import java.util.Map;

/**
 * A table as it was declared.
 *
 * @param name the database and the table, joined by a dot
 * @param columns empty if none were declared, in which case {@link Table#columns} decides
 * @param partitionColumns the names of the last columns, if the table is partitioned
 * @param options what {@code OPTIONS} gave, with {@code LOCATION} as {@code path}; keys ignore case
 */
public record TableDescription(
        String name, List<Field> columns, List<String> partitionColumns, Map<String, String> options) {}
