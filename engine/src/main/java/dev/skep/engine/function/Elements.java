package dev.skep.engine.function;

import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.MapVector;
import dev.skep.engine.vector.Ordering;
import dev.skep.engine.vector.StructVector;
import dev.skep.engine.vector.Vector;
import dev.skep.engine.vector.VectorBuilder;
import java.util.stream.IntStream;

/** The elements of one array, or the keys or values of one map. Indexes count from 0. */
public record Elements(Vector values, int start, int length) {
    /** Of an array, or a map's keys. */
    public static Elements of(FlatVector collections, int slot) {
        if (collections instanceof MapVector maps) {
            return new Elements(maps.keys(), maps.starts()[slot], maps.lengths()[slot]);
        }
        ArrayVector arrays = collections.asArrays();
        return new Elements(arrays.elements(), arrays.starts()[slot], arrays.lengths()[slot]);
    }

    public static Elements ofMapValues(FlatVector values, int slot) {
        MapVector maps = values.asMaps();
        return new Elements(maps.values(), maps.starts()[slot], maps.lengths()[slot]);
    }

    public boolean isNull(int index) {
        return values.isNull(start + index);
    }

    public boolean holdsNull() {
        return IntStream.range(0, length).anyMatch(this::isNull);
    }

    public long getLong(int index) {
        return values.getLong(start + index);
    }

    public double getDouble(int index) {
        return values.getDouble(start + index);
    }

    /** The elements of an element that is an array. */
    public Elements elementsAt(int index) {
        return of(values.base(), values.baseRow(start + index));
    }

    /** One field of each element, where the elements are a flat vector of structs, none of them NULL. */
    public Elements field(int index) {
        return new Elements(((StructVector) values).fields().get(index), start, length);
    }

    /** Compares two of the elements, with NULL first. */
    public int compare(int left, int right) {
        return Ordering.compare(values, start + left, values, start + right);
    }

    /** Whether an element equals an argument that is not NULL. */
    public boolean matches(int index, Row row, int argument) {
        return Ordering.compare(values, start + index, row.base(argument), row.slot(argument)) == 0;
    }

    /** The first element that equals an argument, or -1. */
    public int indexOf(Row row, int argument) {
        for (int i = 0; i < length; i++) {
            if (matches(i, row, argument)) {
                return i;
            }
        }
        return -1;
    }

    public void appendTo(VectorBuilder out, int index) {
        out.append(values, start + index);
    }

    public void appendTo(VectorBuilder out, int from, int end) {
        out.append(values, start + from, end - from);
    }

    public void appendAllTo(VectorBuilder out) {
        appendTo(out, 0, length);
    }
}
