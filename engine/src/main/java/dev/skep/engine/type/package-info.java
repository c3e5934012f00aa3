/**
 * Types as text: their names, the parser of a type that is written out, and Spark's JSON for a type. The SQL grammar
 * reads the types in statements, and takes their names from here.
 */
package dev.skep.engine.type;
