/** Single values as Spark treats them: decimal and calendar arithmetic, and conversion to and from text. */
package dev.skep.engine.function.value;
