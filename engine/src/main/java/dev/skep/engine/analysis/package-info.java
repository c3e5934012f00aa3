/**
 * Turns a syntax tree into a logical plan: resolves names, chooses types and functions, and fits an INSERT's
 * values to its table. {@link dev.skep.engine.analysis.Analyzer} is the way in. Each package below imports only
 * those before it: binding, context, expression, naming, query, write.
 */
package dev.skep.engine.analysis;
