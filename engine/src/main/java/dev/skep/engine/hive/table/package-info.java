/** The catalog's Hive tables, with their capabilities: row changes, compaction and LOAD DATA. */
package dev.skep.engine.hive.table;
