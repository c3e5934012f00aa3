/**
 * CSV, with Spark's options. Lines without quotes are cut at their delimiters as bytes; univocity, which Spark uses
 * too, parses all others and does the writing.
 */
package dev.skep.engine.format.csv;
