/** Lists data files, cuts them into splits, and mends what they lack as they are read. */
package dev.skep.engine.hive.read;
