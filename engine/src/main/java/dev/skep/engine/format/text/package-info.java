/** Spark's {@code USING text}: one string column, with a row for each line. */
package dev.skep.engine.format.text;
