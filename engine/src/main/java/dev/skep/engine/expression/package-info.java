/** Typed expressions, and their evaluation on batches. */
package dev.skep.engine.expression;
