package dev.skep.engine.catalog;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Matches names against wildcards without backtracking, which would take hours for a few dozen of them. */
public final class NamePattern {
    private NamePattern() {}

    /** {@code pieces} are expressions of a fixed length, between which any text may lie. Case does not matter. */
    public static Predicate<String> of(List<String> pieces) {
        StringBuilder regex = new StringBuilder(pieces.get(0));
        for (int i = 1; i < pieces.size(); i++) {
            regex.append(i + 1 < pieces.size() ? "(?>.*?" + pieces.get(i) + ")" : ".*" + pieces.get(i));
        }
        return Pattern.compile(regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.DOTALL)
                .asMatchPredicate();
    }
}
