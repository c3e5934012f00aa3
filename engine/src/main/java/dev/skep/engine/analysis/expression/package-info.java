/**
 * Resolves the expressions of a clause. Aggregates, windows, subqueries and generators need plan nodes of their
 * own, which are gathered here until the query places them.
 */
package dev.skep.engine.analysis.expression;
