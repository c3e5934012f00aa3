/** Avatica's objects, mended where JDBC's users need more, and the {@code Meta} that hands their calls to a session. */
package dev.skep.jdbc.internal;
