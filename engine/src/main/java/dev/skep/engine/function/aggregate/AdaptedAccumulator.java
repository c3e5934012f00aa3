package dev.skep.engine.function.aggregate;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import dev.skep.engine.function.Accumulator;
import dev.skep.engine.function.Elements;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.Layout;
import dev.skep.engine.vector.StructVector;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Another accumulator, with one step before it, which makes its arguments, and one after it. */
record AdaptedAccumulator(Accumulator inner, Preparation before, UnaryOperator<Vector> after) implements Accumulator {
    interface Preparation {
        List<Vector> apply(List<Vector> arguments, int size);
    }

    static DataType rowType(List<DataType> types) {
        return new StructType(IntStream.range(0, types.size())
                .mapToObj(i -> new Field("col" + i, types.get(i)))
                .toList());
    }

    /** Makes structs of the first arguments, which are NULL where the required one is.  */
    static Preparation rows(DataType type, int required) {
        int width = Layout.childTypes(type).size();
        return (arguments, size) -> List.of(new StructVector(
                type,
                size,
                arguments.subList(0, width),
                arguments.get(required).flatten().nulls()));
    }

    /** A step after an accumulator whose results are arrays, which appends one value for each. */
    static UnaryOperator<Vector> eachList(DataType type, BiConsumer<Elements, VectorBuilder> finisher) {
        return lists -> {
            VectorBuilder out = VectorBuilder.of(type);
            FlatVector arrays = lists.flatten();
            for (int i = 0; i < lists.size(); i++) {
                finisher.accept(Elements.of(arrays, i), out);
            }
            return out.build();
        };
    }

    /** An empty array gives NULL. */
    static UnaryOperator<Vector> eachFilledList(DataType type, BiConsumer<Elements, VectorBuilder> finisher) {
        return eachList(type, (list, out) -> {
            if (list.length() == 0) {
                out.appendNull();
            } else {
                finisher.accept(list, out);
            }
        });
    }

    @Override
    public void ensureGroups(int groupCount) {
        inner.ensureGroups(groupCount);
    }

    @Override
    public void add(List<Vector> arguments, int[] groups, int size) {
        inner.add(before.apply(arguments, size), groups, size);
    }

    @Override
    public List<DataType> stateTypes() {
        return inner.stateTypes();
    }

    @Override
    public List<Vector> states(int firstGroup, int count) {
        return inner.states(firstGroup, count);
    }

    @Override
    public void merge(List<Vector> states, int[] groups, int size) {
        inner.merge(states, groups, size);
    }

    @Override
    public Vector results(int firstGroup, int count) {
        return after.apply(inner.results(firstGroup, count));
    }

    @Override
    public long retainedBytes() {
        return inner.retainedBytes();
    }
}
