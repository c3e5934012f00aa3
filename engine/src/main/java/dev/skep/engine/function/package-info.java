/**
 * How functions are defined, found and bound, and the casts and coercion that binding uses. A {@link
 * dev.skep.engine.function.FunctionCatalog} finds a definition, and binding it to a call in an {@link
 * dev.skep.engine.function.EvalMode} gives its types and its kernel. The packages below hold the built-in families.
 */
package dev.skep.engine.function;
