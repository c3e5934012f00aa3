/**
 * Turns SQL text into a syntax tree of records, with no knowledge of tables or functions. {@link
 * dev.skep.engine.sql.SqlParser} is the way in.
 */
package dev.skep.engine.sql;
