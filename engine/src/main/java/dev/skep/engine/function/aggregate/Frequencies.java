package dev.skep.engine.function.aggregate;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.DOUBLE;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.IntervalType;
import dev.skep.engine.function.BoundAggregate;
import dev.skep.engine.function.Elements;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.WithinGroup;
import dev.skep.engine.function.value.Intervals;
import dev.skep.engine.vector.RangeBuilder;
import dev.skep.engine.vector.VectorBuilder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The aggregates that are read from how often each value occurs: exact percentiles and the commonest values. */
final class Frequencies {
    private static final int USUAL_TOP = 5;
    private static final int MOST_TRACKED = 1_000_000;

    private Frequencies() {}

    /** A third argument says how often each row counts. */
    static BoundAggregate percentile(Invocation call, int subject, Percentages percentages, boolean descending) {
        DataType input = call.type(subject) instanceof IntervalType ? call.type(subject) : call.number(subject);
        DataType element = input instanceof IntervalType ? Intervals.widest(input) : DOUBLE;
        boolean weighted = call.count() > 2;
        if (weighted) {
            call.integer(2);
            call.takesAt(2, BIGINT);
        }
        boolean discrete = call.name().equals("percentile_disc");
        DataType type = percentages.resultType(element);
        return accumulates(call, subject, weighted, type, (entries, out) -> {
            Distribution distribution = Distribution.of(entries, descending);
            if (distribution.values.length == 0) {
                out.appendNull();
            } else {
                percentages.append(out, element, discrete ? distribution::discrete : distribution::continuous);
            }
        });
    }

    /** Of equally common values it gives the least, or the greatest if descending. */
    static BoundAggregate mode(Invocation call, boolean descending) {
        return accumulates(call, 0, false, call.orderable(call.type(0)), (entries, out) -> {
            Elements items = entries.field(0);
            commonestFirst(entries, descending)
                    .filter(i -> !items.isNull(i))
                    .findFirst()
                    .ifPresentOrElse(i -> items.appendTo(out, i), out::appendNull);
        });
    }

    static BoundAggregate top(Invocation call) {
        long wanted = call.constantBetween(1, 1, MOST_TRACKED, USUAL_TOP);
        call.constantBetween(2, wanted, MOST_TRACKED, MOST_TRACKED);
        return accumulates(
                call,
                0,
                false,
                new ArrayType(FrequencyAccumulator.entryType(call.orderable(call.type(0)))),
                (entries, out) -> {
                    RangeBuilder top = (RangeBuilder) out;
                    commonestFirst(entries, false).limit(wanted).forEachOrdered(i -> entries.appendTo(top.child(0), i));
                    top.endRow();
                });
    }

    private static BoundAggregate accumulates(
            Invocation call,
            int subject,
            boolean weighted,
            DataType type,
            BiConsumer<Elements, VectorBuilder> finisher) {
        DataType item = call.type(subject);
        return call.accumulates(
                type,
                () -> new AdaptedAccumulator(
                        new FrequencyAccumulator(item, weighted),
                        (arguments, size) -> weighted
                                ? List.of(arguments.get(subject), arguments.get(2))
                                : List.of(arguments.get(subject)),
                        AdaptedAccumulator.eachList(type, finisher)));
    }

    private static Stream<Integer> commonestFirst(Elements entries, boolean descending) {
        Elements items = entries.field(0);
        Elements counts = entries.field(1);
        Comparator<Integer> byCount = (a, b) -> counts.compare(b, a);
        return IntStream.range(0, entries.length())
                .boxed()
                .sorted(byCount.thenComparing((a, b) -> descending ? items.compare(b, a) : items.compare(a, b)));
    }

    /** Distinct values in order, each with the number of rows up to and including its own. */
    private record Distribution(double[] values, long[] ends) {
        static Distribution of(Elements entries, boolean descending) {
            Elements items = entries.field(0);
            Elements counts = entries.field(1);
            int[] order = new WithinGroup(List.of(descending), List.of(true))
                    .sort(entries, 0)
                    .filter(i -> !items.isNull(i) && counts.getLong(i) > 0)
                    .toArray();
            long[] ends = new long[order.length];
            Arrays.setAll(ends, i -> counts.getLong(order[i]) + (i == 0 ? 0 : ends[i - 1]));
            return new Distribution(
                    Arrays.stream(order)
                            .mapToDouble(i -> Measures.get(items.values(), items.start() + i))
                            .toArray(),
                    ends);
        }

        double discrete(double fraction) {
            return at((long) Math.ceil(fraction * (double) ends[ends.length - 1]) - 1);
        }

        double continuous(double fraction) {
            double position = fraction * (double) (ends[ends.length - 1] - 1);
            double lower = Math.floor(position);
            double higher = Math.ceil(position);
            double below = at((long) lower);
            double above = at((long) higher);
            return Double.compare(below, above) == 0 ? below : (higher - position) * below + (position - lower) * above;
        }

        /** The value of a row, from 0. */
        private double at(long row) {
            int found = Arrays.binarySearch(ends, row + 1);
            return values[Math.min(values.length - 1, found >= 0 ? found : -found - 1)];
        }
    }
}
