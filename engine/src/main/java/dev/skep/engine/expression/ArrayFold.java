package dev.skep.engine.expression;

import dev.skep.connector.DataType;
import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.util.List;

/** aggregate. Round {@code n} merges element {@code n} of every array that has one into that row's state. */
final class ArrayFold implements Evaluator {
    private final Evaluator array;
    private final Branch start;
    private final LambdaBody merge;
    private final LambdaBody finish;
    private final Selection open = new Selection();
    private final Selection slots = new Selection();
    private final Selection done = new Selection();
    private final VectorBuilder finalStates;
    private final VectorBuilder out;

    /** A lambda's result lies in memory that its next evaluation reuses, so each round copies it to the other of these. */
    private final List<VectorBuilder> states;

    private int[] placeInDone = {};

    ArrayFold(DataType stateType, DataType type, Evaluator array, Branch start, LambdaBody merge, LambdaBody finish) {
        this.array = array;
        this.start = start;
        this.merge = merge;
        this.finish = finish;
        states = List.of(VectorBuilder.of(stateType), VectorBuilder.of(stateType));
        finalStates = VectorBuilder.of(stateType);
        out = VectorBuilder.of(type);
    }

    @Override
    public Vector evaluate(Batch batch) {
        int size = batch.size();
        ArrayVector arrays = array.evaluate(batch).asArrays();
        if (placeInDone.length < size) {
            placeInDone = new int[size];
        }
        open.clear(size);
        slots.clear(size);
        done.clear(size);
        finalStates.reset();
        for (int row = 0; row < size; row++) {
            if (!arrays.isNull(row)) {
                open.rows[open.count++] = row;
            }
        }
        if (open.count > 0) {
            Vector current = start.evaluate(batch, open);
            for (int index = 0; open.count > 0; index++) {
                Vector going = retire(current, arrays, index);
                current = merge.evaluate(
                        List.of(going, arrays.elements().take(slots.rows, open.count)), batch, open.rows, open.count);
            }
        }
        Vector results = finish.evaluate(List.of(finalStates.build()), batch, done.rows, done.count);
        out.reset();
        for (int row = 0; row < size; row++) {
            if (arrays.isNull(row)) {
                out.appendNull();
            } else {
                out.append(results, placeInDone[row]);
            }
        }
        return out.build();
    }

    /** Sets aside the rows whose arrays end before the index, and gives the states of the others. */
    private Vector retire(Vector current, ArrayVector arrays, int index) {
        VectorBuilder going = states.get(index % 2);
        going.reset();
        for (int at = 0; at < open.count; at++) {
            int row = open.rows[at];
            if (index < arrays.lengths()[row]) {
                open.rows[going.size()] = row;
                slots.rows[going.size()] = arrays.starts()[row] + index;
                going.append(current, at);
            } else {
                placeInDone[row] = done.count;
                done.rows[done.count++] = row;
                finalStates.append(current, at);
            }
        }
        open.count = going.size();
        return going.build();
    }
}
