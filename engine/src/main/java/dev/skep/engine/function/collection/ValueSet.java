package dev.skep.engine.function.collection;

import dev.skep.engine.function.Elements;
import dev.skep.engine.vector.Ordering;
import dev.skep.engine.vector.Vector;
import java.util.Set;
import java.util.TreeSet;

/** A set of elements of one type, which stay in their vectors. NULL is a value like any other. */
public final class ValueSet {
    private record Member(Vector values, int row) {}

    private final Set<Member> members = new TreeSet<>((a, b) -> Ordering.compare(a.values, a.row, b.values, b.row));

    static ValueSet of(Elements elements) {
        ValueSet set = new ValueSet();
        for (int i = 0; i < elements.length(); i++) {
            set.add(elements, i);
        }
        return set;
    }

    /** Returns whether the element is new. */
    public boolean add(Elements elements, int index) {
        return members.add(new Member(elements.values(), elements.start() + index));
    }

    boolean contains(Elements elements, int index) {
        return members.contains(new Member(elements.values(), elements.start() + index));
    }
}
