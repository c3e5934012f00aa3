/** The one list of the file formats. Everything outside their packages finds a format here. */
package dev.skep.engine.format.registry;
