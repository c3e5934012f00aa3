package dev.skep.engine.analysis.binding;

import dev.skep.connector.DataType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.sql.Expr;
import dev.skep.engine.sql.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Puts arguments passed as {@code name => value} in their places, for the functions that Spark allows it. */
public final class NamedArguments {
    private record Parameter(String name, @Nullable Expr fallback) {}

    private NamedArguments() {}

    public static List<Expr> inOrder(String function, List<Expr> arguments) {
        int positional = 0;
        while (positional < arguments.size() && !(arguments.get(positional) instanceof Expr.NamedArgument)) {
            positional++;
        }
        if (positional == arguments.size()) {
            return arguments;
        }
        Map<String, Expr> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Expr argument : arguments.subList(positional, arguments.size())) {
            if (!(argument instanceof Expr.NamedArgument given) || named.put(given.name(), given.value()) != null) {
                throw refusal(function, "must have its named arguments last, and each once");
            }
        }
        List<Expr> ordered = new ArrayList<>(arguments.subList(0, positional));
        for (Parameter parameter :
                parameters(function).stream().skip(positional).toList()) {
            Expr value = named.containsKey(parameter.name()) ? named.remove(parameter.name()) : parameter.fallback();
            if (value == null) {
                throw refusal(function, "needs a value for " + Name.quote(parameter.name()));
            }
            ordered.add(value);
        }
        if (!named.isEmpty()) {
            throw refusal(
                    function,
                    "has no open parameter "
                            + Name.quote(named.keySet().iterator().next()));
        }
        return ordered;
    }

    private static List<Parameter> parameters(String function) {
        return switch (function) {
            case "explode", "explode_outer", "posexplode", "posexplode_outer" ->
                List.of(new Parameter("collection", null));
            case "inline", "inline_outer" -> List.of(new Parameter("input", null));
            case "mask" ->
                List.of(
                        new Parameter("str", null),
                        text("upperChar", "X"),
                        text("lowerChar", "x"),
                        text("digitChar", "n"),
                        text("otherChar", null));
            default -> throw refusal(function, "takes its arguments by position only");
        };
    }

    private static Parameter text(String name, @Nullable String fallback) {
        return new Parameter(name, new Expr.Constant(DataType.STRING, fallback));
    }

    private static SkepException refusal(String function, String detail) {
        return Condition.UNRECOGNIZED_PARAMETER_NAME.error("The function `" + function + "` " + detail + ".");
    }
}
