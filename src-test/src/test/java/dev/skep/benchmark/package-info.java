/** The benchmark that {@code src-test/benchmark} runs. It is not part of the tests. */
package dev.skep.benchmark;
