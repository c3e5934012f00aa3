/**
 * Joins. One side is held in a table, which the other side's slices probe; a join without keys is the case in which all
 * rows have the same key. Sides too large for the budget are partitioned, and a partition too large is held in blocks.
 */
package dev.skep.engine.exec.join;
