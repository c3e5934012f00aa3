/** Connections, their statements and their metadata, which extend Avatica's classes and call a backend. Internal. */
package dev.skep.jdbc.connection;
