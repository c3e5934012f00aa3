/** Aggregate functions and their accumulators. */
package dev.skep.engine.function.aggregate;
