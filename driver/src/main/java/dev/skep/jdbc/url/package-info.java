/** Reads {@code jdbc:skep:} URLs, and keeps the temporary warehouses that they can name. Internal. */
package dev.skep.jdbc.url;
