package dev.skep.engine.function.aggregate;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.DOUBLE;

import dev.skep.engine.function.BoundAggregate;
import dev.skep.engine.function.Family;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.Scratch;
import java.util.List;
import java.util.function.UnaryOperator;

/** Aggregates that describe a distribution. Each ignores the rows in which an argument is NULL. */
public final class StatisticalFunctions {
    public static final Family<BoundAggregate> FAMILY = new Family<BoundAggregate>("statistical aggregate")
            .define(
                    "stddev std stddev_samp stddev_pop",
                    "expr",
                    "The standard deviation of a sample or, with `_pop`, of a population.",
                    CentralMoments::bind)
            .define(
                    "variance var_samp var_pop",
                    "expr",
                    "The variance of a sample or, with `_pop`, of a population.",
                    CentralMoments::bind)
            .define(
                    "skewness kurtosis",
                    "expr",
                    "The skewness, or the excess kurtosis, of a population.",
                    CentralMoments::bind)
            .define(
                    "covar_samp covar_pop corr",
                    "a, b",
                    "The covariance of a sample or a population, or Pearson's correlation.",
                    Comoments::bind)
            .define(
                    "regr_slope regr_intercept regr_r2",
                    "y, x",
                    "That property of the line fitted by least squares.",
                    Comoments::bind)
            .define(
                    "regr_sxx regr_sxy regr_syy",
                    "y, x",
                    "The sum of those products of deviations from the mean.",
                    Comoments::bind)
            .define(
                    "regr_count",
                    "y, x",
                    "The number of pairs.",
                    call -> call.takes(DOUBLE).accumulates(BIGINT, () -> new CountAccumulator(false)))
            .define(
                    "regr_avgx regr_avgy",
                    "y, x",
                    "The mean of that side of the pairs.",
                    StatisticalFunctions::meanOfPairs)
            .define(
                    "percentile",
                    "expr, percentage[, frequency]",
                    "The exact percentile, or an array of them, interpolated between values.",
                    call -> Frequencies.percentile(call, 0, Percentages.of(call, 1), false))
            .define(
                    "median",
                    "expr",
                    "The exact percentile at one half.",
                    call -> Frequencies.percentile(call, 0, Percentages.HALF, false))
            .define(
                    "percentile_cont percentile_disc",
                    "percentage",
                    "The percentile of the key of WITHIN GROUP: interpolated, or one of the values.",
                    call -> {
                        throw OrderedAggregates.missingOrder(call);
                    })
            .define(
                    "percentile_approx approx_percentile",
                    "expr, percentage[, accuracy]",
                    "A value whose rank is near a percentile, or an array of them, in bounded memory.",
                    QuantileSketch::bind)
            .define(
                    "approx_count_distinct",
                    "expr[, relativeDeviation]",
                    "An estimate of the number of distinct values, in bounded memory.",
                    HyperLogLog::bind)
            .define(
                    "mode",
                    "expr[, deterministic]",
                    "The commonest value; of several, the least.",
                    call -> Frequencies.mode(call, false))
            .define(
                    "approx_top_k",
                    "expr[, k, tracked]",
                    "The k commonest values, by default 5, with their exact counts. NULL counts as a value.",
                    Frequencies::top)
            .define(
                    "histogram_numeric",
                    "expr, bins",
                    "A histogram, as the centre x and the height y of each bin.",
                    Histogram::bind)
            .define(
                    "vector_sum vector_avg",
                    "vector",
                    "The sum or the mean of arrays of FLOAT, element by element.",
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
