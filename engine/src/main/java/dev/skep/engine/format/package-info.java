/** File formats: bytes to batches and back. They know nothing of tables, partitions or commits. */
package dev.skep.engine.format;
