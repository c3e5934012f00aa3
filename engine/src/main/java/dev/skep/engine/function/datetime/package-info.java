/** Functions and operators of dates, timestamps and intervals. */
package dev.skep.engine.function.datetime;
