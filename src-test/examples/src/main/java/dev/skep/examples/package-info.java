/** A small connector, written against {@code dev.skep.connector} alone. */
package dev.skep.examples;
