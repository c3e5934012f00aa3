/**
 * Rows in memory: a batch holds one vector for each column, and a vector is flat, constant or a dictionary.
 *
 * <p>Whoever receives a vector never changes it, and may use it only until it asks its producer for the next batch,
 * because producers reuse their arrays. To keep rows, append them to a builder.
 */
package dev.skep.engine.vector;
