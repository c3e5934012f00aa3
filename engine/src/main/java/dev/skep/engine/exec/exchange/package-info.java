/**
 * Moves rows between tasks. Producers sort a few megabytes of rows at a time by group and pack them into a run, which
 * stays in memory or spills; a consumer reads one group from all the runs.
 */
package dev.skep.engine.exec.exchange;
