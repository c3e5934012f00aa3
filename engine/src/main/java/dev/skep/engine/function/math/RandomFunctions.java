package dev.skep.engine.function.math;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.DOUBLE;
import static dev.skep.connector.DataType.INT;
import static dev.skep.connector.DataType.STRING;
import static dev.skep.engine.function.FunctionDoc.doc;

import dev.skep.connector.DataType;
import dev.skep.engine.function.BoundScalar;
import dev.skep.engine.function.Casts;
import dev.skep.engine.function.EvalMode;
import dev.skep.engine.function.Family;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.Kernel;
import dev.skep.engine.function.Kernels;
import dev.skep.engine.function.Limits;
import dev.skep.engine.vector.DoubleBuilder;
import dev.skep.engine.vector.Vector;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Functions whose results differ from row to row. Each task is to them what a partition is in Spark. */
public final class RandomFunctions {
    private static final String ALPHABET = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    private static final int ROW_BITS = 33;

    public static final Family FAMILY = new Family("random")
            .scalar(
                    List.of(
                            doc("rand", "[seed]", "A random number from 0 up to 1.", "rand() BETWEEN 0 AND 1", "true"),
                            doc("random", "[seed]", "Another name for `rand`.", "random() < 1", "true")
                                    .shownAs("rand")),
                    call -> draws(
                            call,
                            0,
                            DOUBLE,
                            random -> (row, out) -> ((DoubleBuilder) out).appendDouble(random.nextDouble())))
            .scalar(
                    doc(
                            "randn",
                            "[seed]",
                            "A random number from the standard normal distribution.",
                            "abs(avg(randn(7))) < 0.1 FROM range(10000)",
                            "true"),
                    call -> draws(
                            call,
                            0,
                            DOUBLE,
                            random -> (row, out) -> ((DoubleBuilder) out).appendDouble(random.nextGaussian())))
            .scalar(
                    doc(
                            "uniform",
                            "min, max[, seed]",
                            "A random number between two constants, of their type.",
                            "uniform(5, 10) BETWEEN 5 AND 10",
                            "true"),
                    RandomFunctions::uniform)
            .scalar(
                    doc(
                            "randstr",
                            "length[, seed]",
                            "A random string of letters and digits.",
                            "length(randstr(12))",
                            "12"),
                    RandomFunctions::text)
            .scalar(doc("uuid", "[seed]", "A random UUID.", "length(uuid())", "36"), RandomFunctions::uuid)
            .scalar(
                    doc(
                            "monotonically_increasing_id",
                            "",
                            "A number that is unique in the statement, and rises within each task.",
                            "monotonically_increasing_id() FROM range(3)",
                            "0; 1; 2"),
                    call -> perTask(call, BIGINT, task -> {
                        long[] next = {(long) task << ROW_BITS};
                        return Kernels.toLong(BIGINT, row -> next[0]++);
                    }))
            .scalar(
                    doc(
                                    "spark_partition_id",
                                    "",
                                    "The number of the task that computes the row.",
                                    "spark_partition_id()",
                                    "0")
                            .shownAs("SPARK_PARTITION_ID"),
                    call -> perTask(call, INT, task -> Kernels.toLong(INT, row -> task)));

    private RandomFunctions() {}

    /** Gives each task its own generator. The writers see NULL arguments too. */
    public static BoundScalar draws(
            Invocation call, int seedIndex, DataType type, Function<Random, Kernels.RowWriter> writers) {
        long seed = seedIndex < call.count()
                ? seed(call, seedIndex)
                : ThreadLocalRandom.current().nextLong();
        return perTask(call, type, task -> Kernels.everyRow(type, writers.apply(new XorShiftRandom(seed + task))));
    }

    private static long seed(Invocation call, int index) {
        call.integer(index);
        Vector seed = call.constant(index, BIGINT);
        return seed.isNull(0) ? 0 : seed.getLong(0);
    }

    private static BoundScalar perTask(Invocation call, DataType type, IntFunction<Kernel> kernels) {
        AtomicInteger tasks = new AtomicInteger();
        return call.returnsRandom(type, () -> kernels.apply(tasks.getAndIncrement()));
    }

    /** Without a seed it draws on the system's generator, since 64 bits of state could repeat across statements. */
    private static BoundScalar uuid(Invocation call) {
        if (call.count() == 0) {
            return call.returnsRandom(
                    STRING,
                    () -> Kernels.perValue(STRING, row -> UUID.randomUUID().toString()));
        }
        return draws(
                call,
                0,
                STRING,
                random -> (row, out) -> out.appendObject(
                        new UUID((random.nextLong() & ~0xF000L) | 0x4000, (random.nextLong() >>> 2) | Long.MIN_VALUE)
                                .toString()));
    }

    private static BoundScalar uniform(Invocation call) {
        DataType first = call.number(0);
        DataType second = call.number(1);
        DataType type = first.kind().isIntegral() && !second.kind().isIntegral()
                ? second
                : second.kind().isIntegral() && !first.kind().isIntegral()
                        ? first
                        : call.commonType(List.of(first, second)).orElseThrow();
        Vector least = call.constant(0, DOUBLE);
        Vector most = call.constant(1, DOUBLE);
        if (least.isNull(0) || most.isNull(0)) {
            return call.returnsConstant(type, null);
        }
        double from = least.getDouble(0);
        double span = most.getDouble(0) - from;
        BoundScalar doubles = draws(
                call,
                2,
                DOUBLE,
                random -> (row, out) -> ((DoubleBuilder) out).appendDouble(from + span * random.nextDouble()));
        return call.returnsRandom(
                type,
                () -> Kernels.andThen(
                        doubles.kernels().get(), Casts.kernel(DOUBLE, type, EvalMode.ANSI, ZoneOffset.UTC, null)));
    }

    private static BoundScalar text(Invocation call) {
        int length = Limits.checkBytes(call.constantBetween(0, 0, Integer.MAX_VALUE, 0));
        return draws(call, 1, STRING, random -> (row, out) -> {
            byte[] text = new byte[length];
            for (int i = 0; i < length; i++) {
                int bits = random.nextInt();
                text[i] = (byte) ALPHABET.charAt(Math.abs(bits % ALPHABET.length()));
            }
            out.appendObject(text);
        });
    }
}
