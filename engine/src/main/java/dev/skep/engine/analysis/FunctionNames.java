package dev.skep.engine.analysis;

import dev.skep.engine.sql.Expr;
import dev.skep.engine.sql.Name;
import java.util.List;
import java.util.Locale;

/** Reads the names in function calls. */
final class FunctionNames {
    private FunctionNames() {}

    /** In lower case, and without the qualifier that Spark allows before its own functions. */
    static String key(Name name) {
        return (isBuiltIn(name) ? name.last() : name.dotted()).toLowerCase(Locale.ROOT);
    }

    /** Whether the name's qualifier asks for a built-in function. */
    static boolean isBuiltIn(Name name) {
        String dotted = name.dotted().toLowerCase(Locale.ROOT);
        return dotted.startsWith("builtin.") || dotted.startsWith("system.builtin.");
    }

    /** Whether the call is {@code count(*)}. */
    static boolean countsRows(Expr.Call call) {
        return call.name().is("count")
                && !call.modifiers().distinct()
                && call.arguments().equals(List.of(new Expr.Star(null, List.of())));
    }
}
