/** The connector for tables that are directories of files, laid out as Hive does. */
package dev.skep.engine.hive;
