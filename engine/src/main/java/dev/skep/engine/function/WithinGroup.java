package dev.skep.engine.function;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The direction of each key by which an aggregate orders its rows. */
public record WithinGroup(List<Boolean> descending, List<Boolean> nullsFirst) {
    public static final WithinGroup NONE = new WithinGroup(List.of(), List.of());

    /** Such as {@code [desc nulls last]}. */
    public String directions() {
        return IntStream.range(0, keyCount())
                .mapToObj(i ->
                        (descending.get(i) ? "desc" : "asc") + (nullsFirst.get(i) ? " nulls first" : " nulls last"))
                .collect(Collectors.joining(", ", "[", "]"));
    }

    public int keyCount() {
        return descending.size();
    }

    /** The indexes of structs, in the order of their fields from {@code firstKey} on. Equal ones keep their order. */
    public IntStream sort(Elements rows, int firstKey) {
        Comparator<Integer> order = IntStream.range(0, keyCount())
                .mapToObj(i -> byKey(rows.field(firstKey + i), i))
                .reduce(Comparator::thenComparing)
                .orElse(Comparator.naturalOrder());
        return IntStream.range(0, rows.length()).boxed().sorted(order).mapToInt(Integer::intValue);
    }

    private Comparator<Integer> byKey(Elements key, int index) {
        int valueSign = descending.get(index) ? -1 : 1;
        int nullSign = nullsFirst.get(index) ? 1 : -1;
        return (a, b) -> key.compare(a, b) * (key.isNull(a) || key.isNull(b) ? nullSign : valueSign);
    }
}
