/** The benchmark that {@code ./benchmark} runs. It is not part of the tests. */
package dev.skep.benchmark;
