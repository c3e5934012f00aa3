/** The syntax tree: statements, queries and expressions as they were written, with no name resolved. */
package dev.skep.engine.sql;
