/** Maps Skep's types to JDBC's codes, names and Java classes. Internal. */
package dev.skep.jdbc.type;
