/** Arithmetic operators, and functions of numbers and their bits. */
package dev.skep.engine.function.math;
