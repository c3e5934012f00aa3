/** The catalog that gathers all built-in families, and the functions that belong to no subject. */
package dev.skep.engine.function.builtin;
