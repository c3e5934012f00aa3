/** Stable sorts: runs in memory or on disk, merged as they are read. */
package dev.skep.engine.exec.sort;
