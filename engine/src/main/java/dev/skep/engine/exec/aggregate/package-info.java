/** Hash aggregation, in parallel and within the memory budget. */
package dev.skep.engine.exec.aggregate;
