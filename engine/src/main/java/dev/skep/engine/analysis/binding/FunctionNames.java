package dev.skep.engine.analysis.binding;

import dev.skep.engine.sql.Expr;
import dev.skep.engine.sql.Name;
import java.util.List;
import java.util.Locale;

/** Reads the names in function calls. */
public final class FunctionNames {
    private FunctionNames() {}

    /** In lower case, and without the qualifier that Spark allows before its own functions. */
    public static String key(Name name) {
        return (isBuiltIn(name) ? name.last() : name.dotted()).toLowerCase(Locale.ROOT);
    }

    /** Whether the name's qualifier asks for a built-in function. */
    public static boolean isBuiltIn(Name name) {
        String dotted = name.dotted().toLowerCase(Locale.ROOT);
        return dotted.startsWith("builtin.") || dotted.startsWith("system.builtin.");
    }

    /** Whether the call is {@code count(*)}. */
    public static boolean countsRows(Expr.Call call) {
        return call.name().is("count")
                && !call.modifiers().distinct()
                && call.arguments().equals(List.of(new Expr.Star(null, List.of())));
    }
}
