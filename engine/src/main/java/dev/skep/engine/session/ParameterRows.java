package dev.skep.engine.session;

import dev.skep.engine.vector.Batch;
import java.util.List;

/**
 * The parameters of a JDBC batch, in vectors. Entries whose parameters have the same types share a batch.
 *
 * @param batchOfEntry for each entry, in order, the batch that holds it
 */
public record ParameterRows(List<Batch> batches, int[] batchOfEntry) {}
