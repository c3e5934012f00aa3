/** Skep's JDBC driver. This package is public; its sub-packages are not. */
package dev.skep.jdbc;
