/**
 * Parquet. Footers and page headers go through Parquet's Thrift structures; values and levels through bulk loops.
 *
 * <p>Writing: {@code ParquetEncoder}, {@code Shredder}, then a {@code ColumnWriter} for each leaf. Reading:
 * {@code ParquetReader}, {@code FieldReader}, then a {@code ColumnReader} for each leaf.
 */
package dev.skep.engine.format.parquet;
