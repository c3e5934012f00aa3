package dev.skep.engine.exec.window;

import dev.skep.engine.vector.Vector;

/** One call's values for one task's rows. */
interface WindowFunction {
    /** Is given every page in turn. A result is valid until the next call. */
    Vector evaluate(Places places);
}
