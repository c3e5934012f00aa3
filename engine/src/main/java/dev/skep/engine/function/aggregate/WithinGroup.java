package dev.skep.engine.function.aggregate;

import dev.skep.engine.function.Elements;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The direction of each key by which an aggregate orders its rows. */
public record WithinGroup(List<Boolean> descending, List<Boolean> nullsFirst) {
    static final WithinGroup NONE = new WithinGroup(List.of(), List.of());

    int keyCount() {
        return descending.size();
    }

    /** The indexes of structs, in the order of their fields from {@code firstKey} on. Equal ones keep their order. */
    IntStream sort(Elements rows, int firstKey) {
        Comparator<Integer> order = (a, b) -> 0;
        for (int i = 0; i < keyCount(); i++) {
            Elements key = rows.field(firstKey + i);
            int valueSign = descending.get(i) ? -1 : 1;
            int nullSign = nullsFirst.get(i) ? 1 : -1;
            order = order.thenComparing(
                    (a, b) -> key.compare(a, b) * (key.isNull(a) || key.isNull(b) ? nullSign : valueSign));
        }
        return IntStream.range(0, rows.length()).boxed().sorted(order).mapToInt(Integer::intValue);
    }
}
