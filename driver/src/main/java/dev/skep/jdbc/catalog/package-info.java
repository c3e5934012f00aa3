/** Lists databases, tables, columns, types and functions, in the columns that JDBC prescribes. Internal. */
package dev.skep.jdbc.catalog;
