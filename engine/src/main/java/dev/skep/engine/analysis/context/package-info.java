/** What a statement is analysed against: the session's tables, views and functions, and the columns in scope. */
package dev.skep.engine.analysis.context;
