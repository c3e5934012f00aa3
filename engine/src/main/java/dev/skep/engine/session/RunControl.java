package dev.skep.engine.session;

import dev.skep.engine.error.Cancellation;
import dev.skep.engine.error.Warnings;

/** The caller's hold on one run of a statement: a way to stop it, and a place for its warnings. */
public record RunControl(Cancellation cancellation, Warnings warnings) {
    public static RunControl unattended() {
        return new RunControl(Cancellation.withoutTimeout(), new Warnings());
    }
}
