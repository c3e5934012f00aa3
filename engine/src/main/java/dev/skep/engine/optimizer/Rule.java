package dev.skep.engine.optimizer;

import dev.skep.engine.plan.Plan;

/** One rewrite of a whole plan. A rule keeps no state, and EXPLAIN EXTENDED shows it under its class's name. */
interface Rule {
    /** The result has the same rows and the same output columns, ids included. */
    Plan apply(Plan plan);
}
