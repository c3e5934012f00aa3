/** Analyses queries: SELECT and its clauses, FROM and joins, VALUES, set operations and common table expressions. */
package dev.skep.engine.analysis.query;
