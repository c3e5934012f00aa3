/** Functions of arrays, maps and structs. */
package dev.skep.engine.function.collection;
