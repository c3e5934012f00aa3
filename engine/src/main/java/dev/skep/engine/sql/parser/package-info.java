/**
 * Turns SQL text into a syntax tree, with no knowledge of tables or functions. {@link
 * dev.skep.engine.sql.parser.SqlParser} is the way in. ANTLR parses by {@code Sql.g4}, and a builder for each part
 * of the language turns its parse tree into records.
 */
package dev.skep.engine.sql.parser;
