/** Chooses the operator for each node of a logical plan. */
package dev.skep.engine.exec.planner;
