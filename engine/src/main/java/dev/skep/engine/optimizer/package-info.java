/**
 * Rewrites a logical plan into a cheaper one with the same output. Each rule is a class, and {@link
 * dev.skep.engine.optimizer.Optimizer} lists them in order.
 */
package dev.skep.engine.optimizer;
