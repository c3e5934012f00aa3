/** Result sets that read the engine's batches, and the values that their getters return. Internal. */
package dev.skep.jdbc.result;
