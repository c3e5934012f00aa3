/** Functions that read and write JSON and CSV held in strings. */
package dev.skep.engine.function.document;
