/** Turns the engine's errors and warnings into JDBC's. Internal. */
package dev.skep.jdbc.error;
