/**
 * Builds typed expressions from typed operands, in an SQL mode, and lists the functions that are more than a
 * kernel. It knows nothing of columns or queries.
 */
package dev.skep.engine.analysis.binding;
