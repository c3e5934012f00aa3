/** Databases, tables and partitions: what is known of them, and the interface of the stores that keep it. */
package dev.skep.engine.catalog;
