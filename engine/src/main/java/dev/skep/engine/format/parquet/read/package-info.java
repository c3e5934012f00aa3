/** Files to batches: a {@code ParquetReader}, a {@code FieldReader} for each column, then a {@code ColumnReader} for each leaf. Row groups are skipped by their statistics. */
package dev.skep.engine.format.parquet.read;
