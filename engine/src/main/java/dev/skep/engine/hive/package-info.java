/** How Hive lays a table out: the names of partitions, and each row's bucket. The connector is in the packages below. */
package dev.skep.engine.hive;
