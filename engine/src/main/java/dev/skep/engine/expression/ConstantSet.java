package dev.skep.engine.expression;

import dev.skep.connector.DataType;
import dev.skep.engine.function.Kernel;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.GroupTable;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.util.List;

/** IN with a list of constants, which it hashes when the first row comes. */
final class ConstantSet implements Kernel {
    private final DataType type;
    private final List<Expression> items;
    private final GroupTable set;
    private final Truths result = new Truths();
    private boolean holdsNull;
    private int[] found = {};

    ConstantSet(DataType type, List<Expression> items) {
        this.type = type;
        this.items = items;
        set = new GroupTable(List.of(type));
    }

    @Override
    public Vector apply(List<Vector> arguments, int size) {
        if (set.size() == 0) {
            fill();
        }
        if (found.length < size) {
            found = new int[size];
        }
        set.find(arguments, size, found);
        result.fill(size, false);
        setResults(arguments.get(0), size);
        return result.build(size);
    }

    private void setResults(Vector values, int size) {
        for (int row = 0; row < size; row++) {
            if (values.isNull(row) || (holdsNull && found[row] == GroupTable.ABSENT)) {
                result.setNull(row);
            } else {
                result.set(row, found[row] != GroupTable.ABSENT);
            }
        }
    }

    private void fill() {
        VectorBuilder values = VectorBuilder.of(type);
        for (Expression item : items) {
            FlatVector value = Evaluator.constant(item);
            holdsNull |= value.isNull(0);
            values.append(value, 0);
        }
        set.assign(List.of(values.build()), items.size(), new int[items.size()]);
    }
}
