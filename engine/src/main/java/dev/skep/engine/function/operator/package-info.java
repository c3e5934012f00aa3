/** The comparison and arithmetic operators, which choose a kernel for numbers, times or any ordered type. */
package dev.skep.engine.function.operator;
