/** The statements that create, alter and drop databases, tables, partitions and views. */
package dev.skep.engine.command.ddl;
