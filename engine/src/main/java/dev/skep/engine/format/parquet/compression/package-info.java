/** The codecs of pages. */
package dev.skep.engine.format.parquet.compression;
