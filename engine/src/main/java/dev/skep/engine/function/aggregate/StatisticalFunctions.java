package dev.skep.engine.function.aggregate;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.DOUBLE;
import static dev.skep.engine.function.FunctionDoc.doc;

import dev.skep.engine.function.BoundAggregate;
import dev.skep.engine.function.Family;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.Scratch;
import java.util.List;
import java.util.function.UnaryOperator;

/** Aggregates that describe a distribution. Each ignores the rows in which an argument is NULL. */
public final class StatisticalFunctions {
    public static final Family FAMILY = new Family("statistical aggregate")
            .aggregate(
                    List.of(
                            doc(
                                    "stddev_samp",
                                    "expr",
                                    "The standard deviation of a sample.",
                                    "stddev_samp(n) FROM VALUES 2, 4, 6 AS t(n)",
                                    "2.0"),
                            doc(
                                    "stddev_pop",
                                    "expr",
                                    "The standard deviation of a population.",
                                    "stddev_pop(n) FROM VALUES 2, 8 AS t(n)",
                                    "3.0"),
                            doc("stddev", "expr", "Another name for `stddev_samp`.", "stddev(id) FROM range(3)", "1.0"),
                            doc(
                                    "std",
                                    "expr",
                                    "Another name for `stddev_samp`.",
                                    "std(id * 10) FROM range(3)",
                                    "10.0")),
                    CentralMoments::bind)
            .aggregate(
                    List.of(
                            doc(
                                    "var_samp",
                                    "expr",
                                    "The variance of a sample.",
                                    "var_samp(n) FROM VALUES 2, 8 AS t(n)",
                                    "18.0"),
                            doc(
                                    "var_pop",
                                    "expr",
                                    "The variance of a population.",
                                    "var_pop(n) FROM VALUES 2, 8 AS t(n)",
                                    "9.0"),
                            doc(
                                    "variance",
                                    "expr",
                                    "Another name for `var_samp`.",
                                    "variance(id) FROM range(3)",
                                    "1.0")),
                    CentralMoments::bind)
            .aggregate(
                    List.of(
                            doc(
                                    "skewness",
                                    "expr",
                                    "The skewness of a population, which is positive if the longer tail is on the right.",
                                    "round(skewness(n), 3) FROM VALUES 1, 1, 7 AS t(n)",
                                    "0.707"),
                            doc(
                                    "kurtosis",
                                    "expr",
                                    "The excess kurtosis of a population, which is 0 for a normal distribution.",
                                    "kurtosis(n) FROM VALUES 2, 8 AS t(n)",
                                    "-2.0")),
                    CentralMoments::bind)
            .aggregate(
                    List.of(
                            doc(
                                    "covar_samp",
                                    "a, b",
                                    "The covariance of a sample of pairs.",
                                    "covar_samp(id, 2 * id) FROM range(3)",
                                    "2.0"),
                            doc(
                                    "covar_pop",
                                    "a, b",
                                    "The covariance of a population of pairs.",
                                    "covar_pop(id, 2 * id) FROM range(2)",
                                    "0.5"),
                            doc(
                                    "corr",
                                    "a, b",
                                    "Pearson's correlation of pairs, from -1 to 1.",
                                    "corr(id, -id) FROM range(3)",
                                    "-1.0")),
                    Comoments::bind)
            .aggregate(
                    List.of(
                            doc(
                                    "regr_slope",
                                    "y, x",
                                    "The slope of the line fitted by least squares.",
                                    "regr_slope(3 * id + 5, id) FROM range(3)",
                                    "3.0"),
                            doc(
                                    "regr_intercept",
                                    "y, x",
                                    "The `y` at which the line fitted by least squares has an `x` of 0.",
                                    "regr_intercept(3 * id + 5, id) FROM range(3)",
                                    "5.0"),
                            doc(
                                    "regr_r2",
                                    "y, x",
                                    "The share of the variance of `y` that the line fitted by least squares explains.",
                                    "regr_r2(3 * id + 5, id) FROM range(3)",
                                    "1.0")),
                    Comoments::bind)
            .aggregate(
                    List.of(
                            doc(
                                    "regr_sxx",
                                    "y, x",
                                    "The sum of the squared deviations of `x` from its mean, over the pairs without NULL.",
                                    "regr_sxx(3 * id, id) FROM range(3)",
                                    "2.0"),
                            doc(
                                    "regr_sxy",
                                    "y, x",
                                    "The sum of the products of the deviations of `x` and `y`, over the pairs without NULL.",
                                    "regr_sxy(3 * id, id) FROM range(3)",
                                    "6.0"),
                            doc(
                                    "regr_syy",
                                    "y, x",
                                    "The sum of the squared deviations of `y` from its mean, over the pairs without NULL.",
                                    "regr_syy(3 * id, id) FROM range(3)",
                                    "18.0")),
                    Comoments::bind)
            .aggregate(
                    doc(
                            "regr_count",
                            "y, x",
                            "The number of pairs without NULL.",
                            "regr_count(nullif(id, 1), id) FROM range(3)",
                            "2"),
                    call -> call.takes(DOUBLE).accumulates(BIGINT, () -> new CountAccumulator(false)))
            .aggregate(
                    List.of(
                            doc(
                                    "regr_avgx",
                                    "y, x",
                                    "The mean of `x`, over the pairs without NULL.",
                                    "regr_avgx(3 * id, id) FROM range(3)",
                                    "1.0"),
                            doc(
                                    "regr_avgy",
                                    "y, x",
                                    "The mean of `y`, over the pairs without NULL.",
                                    "regr_avgy(3 * id, id) FROM range(3)",
                                    "3.0")),
                    StatisticalFunctions::meanOfPairs)
            .aggregate(
                    doc(
                                    "percentile",
                                    "expr, percentage[, frequency]",
                                    "The exact percentile, or an array of them, interpolated between values.",
                                    "percentile(id, array(0.25, 0.5)) FROM range(11)",
                                    "[2.5, 5.0]")
                            .shownWith("1"),
                    call -> Frequencies.percentile(call, 0, Percentages.of(call, 1), false))
            .aggregate(
                    doc(
                            "median",
                            "expr",
                            "The middle value, or the mean of the two in the middle.",
                            "median(n) FROM VALUES 1, 3, 4, 90 AS t(n)",
                            "3.5"),
                    call -> Frequencies.percentile(call, 0, Percentages.HALF, false))
            .aggregate(
                    List.of(
                            doc(
                                    "percentile_cont",
                                    "percentage",
                                    "The percentile of the key of WITHIN GROUP, interpolated between values.",
                                    "percentile_cont(0.5) WITHIN GROUP (ORDER BY id) FROM range(4)",
                                    "1.5"),
                            doc(
                                    "percentile_disc",
                                    "percentage",
                                    "The first value of the key of WITHIN GROUP that reaches a percentile.",
                                    "percentile_disc(0.5) WITHIN GROUP (ORDER BY id) FROM range(4)",
                                    "1.0")),
                    call -> {
                        throw OrderedAggregates.missingOrder(call);
                    },
                    OrderedAggregates::percentile)
            .aggregate(
                    List.of(
                            doc(
                                            "percentile_approx",
                                            "expr, percentage[, accuracy]",
                                            "A value whose rank is near a percentile, or an array of them, in bounded memory.",
                                            "percentile_approx(id, 0.9) FROM range(1, 101)",
                                            "90")
                                    .shownWith("10000"),
                            doc(
                                            "approx_percentile",
                                            "expr, percentage[, accuracy]",
                                            "Another name for `percentile_approx`.",
                                            "approx_percentile(id, 0.5) FROM range(1, 6)",
                                            "3")
                                    .shownWith("10000")),
                    QuantileSketch::bind)
            .aggregate(
                    doc(
                            "approx_count_distinct",
                            "expr[, relativeDeviation]",
                            "An estimate of the number of distinct values, in bounded memory.",
                            "approx_count_distinct(id % 4) FROM range(100)",
                            "4"),
                    HyperLogLog::bind)
            .aggregate(
                    List.of(doc(
                            "mode",
                            "expr[, deterministic]",
                            "The commonest value. Of several that are equally common, it gives the least.",
                            "mode(n) FROM VALUES 4, 6, 6 AS t(n)",
                            "6")),
                    call -> Frequencies.mode(call, false),
                    OrderedAggregates::mode)
            .aggregate(
                    doc(
                            "approx_top_k",
                            "expr[, k, tracked]",
                            "The k commonest values, by default 5, with their exact counts. NULL counts as a value.",
                            "approx_top_k(n, 1) FROM VALUES 4, 6, 6 AS t(n)",
                            "[{6, 2}]"),
                    Frequencies::top)
            .aggregate(
                    doc(
                            "histogram_numeric",
                            "expr, bins",
                            "A histogram, as the centre x and the height y of each bin.",
                            "histogram_numeric(n, 2) FROM VALUES 1, 3, 20 AS t(n)",
                            "[{2, 2.0}, {20, 1.0}]"),
                    Histogram::bind)
            .aggregate(
                    List.of(
                            doc(
                                    "vector_sum",
                                    "vector",
                                    "The sum of arrays of FLOAT, element by element.",
                                    "vector_sum(array(float(id), 1F)) FROM range(3)",
                                    "[3.0, 3.0]"),
                            doc(
                                    "vector_avg",
                                    "vector",
                                    "The mean of arrays of FLOAT, element by element.",
                                    "vector_avg(array(float(id), 5F)) FROM range(3)",
                                    "[1.0, 5.0]")),
                    VectorSum::bind);

    private StatisticalFunctions() {}

    private static BoundAggregate meanOfPairs(Invocation call) {
        int side = call.name().equals("regr_avgx") ? 1 : 0;
        call.number(0);
        call.number(1);
        BoundAggregate mean = AggregateFunctions.total(call, side, true);
        return call.accumulates(mean.type(), () -> {
            Scratch scratch = new Scratch();
            return new AdaptedAccumulator(
                    mean.accumulators().get(),
                    (arguments, size) ->
                            List.of(arguments.get(side).flatten().withNulls(scratch.anyNull(arguments, size))),
                    UnaryOperator.identity());
        });
    }
}
