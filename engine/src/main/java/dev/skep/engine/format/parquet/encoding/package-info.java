/** Values and levels to bytes and back, in bulk: PLAIN, dictionaries, the hybrid of runs and packed bits, and the encodings that Skep only reads. */
package dev.skep.engine.format.parquet.encoding;
