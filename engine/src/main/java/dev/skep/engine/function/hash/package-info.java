/** Hashes of values, digests and ciphers. */
package dev.skep.engine.function.hash;
