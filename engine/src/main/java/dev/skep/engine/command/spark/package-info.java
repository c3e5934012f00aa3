/** Hands the query of a large write to Spark, which fills the table's staging directory. The commit stays here. */
package dev.skep.engine.command.spark;
