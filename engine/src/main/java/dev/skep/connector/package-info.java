/**
 * The interface between Skep and a kind of table. Implement {@link dev.skep.connector.Connector}, list it in
 * {@code META-INF/services}, and tables created with {@code USING name} are read and written through it.
 * What else a table can do, it says through {@link dev.skep.connector.capability}.
 *
 * <p>Public and <b>experimental</b>: later releases may add types, filters and default methods.
 */
package dev.skep.connector;
