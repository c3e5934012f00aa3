/** What a file's footer says: its schema as Skep's types, its row groups, and the calendar of its writer. */
package dev.skep.engine.format.parquet.footer;
