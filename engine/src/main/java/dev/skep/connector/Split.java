package dev.skep.connector;

/** A part of a scan that one task reads. It is opened again if that task is retried. */
public interface Split {
    /** Starts to read; the builder has the scan's columns. */
    BatchReader open(BatchBuilder builder);
}
