/** Rewrites a logical plan into a cheaper one with the same output. Each rule is a class; the optimiser orders them. */
package dev.skep.engine.optimizer;
