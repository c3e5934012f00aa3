/**
 * Parquet. Footers and page headers go through Parquet's Thrift structures; values and levels through bulk loops. Start
 * in {@code read} or {@code write}: the other packages below this one serve both.
 */
package dev.skep.engine.format.parquet;
