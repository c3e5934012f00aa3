package dev.skep.engine.function;

import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.VectorBuilder;

/** Converts one value that is not NULL. For one thread. */
interface Conversion {
    /** If the value does not convert, appends nothing and returns false or throws {@code ArithmeticException}. */
    boolean append(FlatVector values, int slot, VectorBuilder out);
}
