package dev.skep.engine.function.aggregate;

import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.VectorBuilder;
import java.nio.ByteBuffer;

/** What one group keeps of its rows, in bounded memory. */
interface Summary {
    /** Adds a value that is not NULL. */
    void add(FlatVector values, int slot);

    byte[] state();

    /** Adds another summary's {@link #state}. */
    void merge(ByteBuffer state);

    /** Leaves the summary fit for more rows. */
    void appendResult(VectorBuilder out);

    long retainedBytes();
}
