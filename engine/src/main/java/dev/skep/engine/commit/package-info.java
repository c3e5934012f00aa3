/**
 * Transactions and publish: leases, locks, the log, moves, recovery and snapshots. The directories stay the truth; a
 * short record, written before the moves, makes them all or nothing. {@code docs/commits.md} gives the protocol.
 *
 * <p>Paths in this package are relative to a table's location, and a partition's name is its directory's path. An
 * unpartitioned table has one partition, with the empty name.
 */
package dev.skep.engine.commit;
