/** Hive's {@code STORED AS TEXTFILE}, with each of the serdes that Skep supports. */
package dev.skep.engine.format.textfile;
