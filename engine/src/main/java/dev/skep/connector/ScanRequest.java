package dev.skep.connector;

import java.util.List;

/**
 * What a query wants from a table.
 *
 * @param columns the columns that each batch must hold, in this order; none if only rows are counted
 * @param filters hints, all of which hold for every row that the query keeps; the engine tests the rows again
 * @param parallelism how many splits the engine can read at once
 */
public record ScanRequest(List<Field> columns, List<Filter> filters, int parallelism) {}
