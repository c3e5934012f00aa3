package dev.skep.engine.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What follows OVER. */
public sealed interface Window {
    record Named(Name name) implements Window {}

    record Specified(
            List<Expr> partitionBy,
            List<SortItem> orderBy,
            @Nullable Frame frame) implements Window {}

    /** A ROWS frame, or else a RANGE frame. */
    record Frame(boolean rows, Bound start, Bound end) {}

    /** PRECEDING and FOLLOWING with no offset are UNBOUNDED. */
    record Bound(Direction direction, @Nullable Expr offset) {}

    enum Direction {
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING
    }
}
