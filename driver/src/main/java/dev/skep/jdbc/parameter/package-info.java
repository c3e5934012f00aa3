/** Turns the Java objects that a program binds into SQL values, and collects batches of them in vectors. Internal. */
package dev.skep.jdbc.parameter;
