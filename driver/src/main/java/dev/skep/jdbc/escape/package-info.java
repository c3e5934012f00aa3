/** Translates JDBC's escapes in braces into Spark SQL. Internal. */
package dev.skep.jdbc.escape;
