/** Files that a query names by their path, with no table in the catalog. */
package dev.skep.engine.hive.path;
