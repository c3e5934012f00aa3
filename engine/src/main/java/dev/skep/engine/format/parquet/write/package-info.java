/** Batches to files: a {@code ParquetEncoder}, a {@code Shredder}, then a {@code ColumnWriter} for each leaf. Finished files can be joined. */
package dev.skep.engine.format.parquet.write;
