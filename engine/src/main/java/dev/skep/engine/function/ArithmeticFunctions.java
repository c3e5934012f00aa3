package dev.skep.engine.function;

/** Arithmetic operators. */
final class ArithmeticFunctions {
    static final Family<BoundScalar> FAMILY = new Family<>("arithmetic");

    private ArithmeticFunctions() {}
}
