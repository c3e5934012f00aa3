/** Hive's delimited text and plain lines, and the reading and writing of lines that all text formats share. */
package dev.skep.engine.format.text;
