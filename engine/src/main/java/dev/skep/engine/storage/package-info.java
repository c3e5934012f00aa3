/** All that differs between file systems, over Hadoop's {@code FileSystem}. */
package dev.skep.engine.storage;
