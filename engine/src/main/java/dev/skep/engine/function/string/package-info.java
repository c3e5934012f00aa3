/** Functions of strings and binaries: cutting and searching, patterns, formats, encodings and URLs. */
package dev.skep.engine.function.string;
