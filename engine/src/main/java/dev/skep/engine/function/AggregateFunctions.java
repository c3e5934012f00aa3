package dev.skep.engine.function;

/** Functions of groups of rows. */
final class AggregateFunctions {
    static final Family<BoundAggregate> FAMILY = new Family<>("aggregate");

    private AggregateFunctions() {}
}
