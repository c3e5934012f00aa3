/** Gives a result column with no alias the name that Spark gives it. */
package dev.skep.engine.analysis.naming;
