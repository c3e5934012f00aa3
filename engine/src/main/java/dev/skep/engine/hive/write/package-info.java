/** Writes partitions into a staging directory, and hands the files to the commit. */
package dev.skep.engine.hive.write;
