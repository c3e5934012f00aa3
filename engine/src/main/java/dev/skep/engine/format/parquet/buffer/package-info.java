/** The growing arrays that pages are written into and read from, and little-endian access to their bytes. */
package dev.skep.engine.format.parquet.buffer;
