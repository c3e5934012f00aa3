/** Functions, operators and casts, one file for each family. A function's signature, doc and kernel stand together. */
package dev.skep.engine.function;
