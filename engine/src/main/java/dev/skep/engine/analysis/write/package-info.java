/** Analyses INSERT, UPDATE, DELETE and MERGE, and fits their values to a table's columns and partitions. */
package dev.skep.engine.analysis.write;
