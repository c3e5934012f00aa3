/** The memory budget that an engine's statements share, and the files to which they spill past it. */
package dev.skep.engine.memory;
