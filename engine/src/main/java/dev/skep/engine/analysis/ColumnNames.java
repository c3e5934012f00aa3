package dev.skep.engine.analysis;

import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.function.value.ValueText;
import dev.skep.engine.sql.Expr;
import dev.skep.engine.sql.Name;
import dev.skep.engine.sql.Window;
import dev.skep.engine.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives a result column with no alias the name that Spark gives it, which is its expression in a normal form. */
final class ColumnNames {
    private final Analysis analysis;
    private final Scope scope;

    private final Map<String, Window> windows;

    ColumnNames(Analysis analysis, Scope scope, Map<String, Window> windows) {
        this.windows = windows;
        this.analysis = analysis;
        this.scope = scope;
    }

    /** The alias, or the name of the column or field; null for anything else. */
    static @Nullable String given(Expr expr) {
        if (expr instanceof Expr.Alias alias) {
            return alias.names().get(0);
        }
        return expr instanceof Expr.Reference reference ? reference.name().last() : null;
    }

    String of(Expr item) {
        Expr named = item instanceof Expr.Cast cast && cast.value() instanceof Expr.Reference ? cast.value() : item;
        String given = isBareFunction(named) ? null : given(named);
        return given != null ? given : text(item);
    }

    private boolean isBareFunction(Expr expr) {
        return expr instanceof Expr.Reference reference
                && ExpressionResolver.BARE_FUNCTIONS.contains(
                        reference.name().dotted().toLowerCase(Locale.ROOT))
                && scope.find(reference.name()) == null;
    }

    private String text(Expr expr) {
        if (expr instanceof Expr.Reference reference) {
            return isBareFunction(expr)
                    ? reference.name().last().toLowerCase(Locale.ROOT) + "()"
                    : withoutQualifier(reference.name());
        } else if (expr instanceof Expr.Operator operator) {
            return operator(operator.name(), texts(operator.operands()));
        } else if (expr instanceof Expr.Call call) {
            return call.modifiers().window() == null
                    ? call(call)
                    : call(call)
                            + over(WindowResolver.specification(call.modifiers().window(), windows));
        } else if (expr instanceof Expr.Cast cast) {
            return (cast.orNull() ? "TRY_CAST(" : "CAST(") + text(cast.value()) + " AS "
                    + cast.type().toString().toUpperCase(Locale.ROOT) + ")";
        } else if (expr instanceof Expr.And and) {
            return chain(texts(and.terms()), "(", " AND ");
        } else if (expr instanceof Expr.Or or) {
            return chain(texts(or.terms()), "(", " OR ");
        } else if (expr instanceof Expr.Case choice) {
            return choice(choice);
        } else if (expr instanceof Expr.Between between) {
            return "between" + list(texts(List.of(between.value(), between.low(), between.high())));
        } else if (expr instanceof Expr.InList in) {
            return "(" + text(in.value()) + " IN " + list(texts(in.candidates())) + ")";
        } else if (expr instanceof Expr.Lambda lambda) {
            return "lambdafunction(" + text(lambda.body()) + ")";
        } else if (expr instanceof Expr.NamedArgument named) {
            return text(named.value());
        } else if (expr instanceof Expr.Subquery) {
            return "scalarsubquery()";
        } else if (expr instanceof Expr.Exists) {
            return "exists()";
        } else if (expr instanceof Expr.InQuery in) {
            return "(" + text(in.value()) + " IN (listquery()))";
        } else if (expr instanceof Expr.Member member) {
            return text(member.base()) + "." + member.field().last();
        } else if (expr instanceof Expr.Alias alias) {
            return text(alias.value()) + " AS " + alias.names().get(0);
        }
        ExpressionResolver resolver = new ExpressionResolver(analysis, Clause.Plain.of(scope, null, "a name"));
        if (expr instanceof Expr.Star star) {
            return resolver.expand(star).stream()
                    .map(ExpressionResolver.Expansion::name)
                    .collect(Collectors.joining(", "));
        }
        return literal((Literal) resolver.resolve(expr));
    }

    private List<String> texts(List<Expr> exprs) {
        List<String> texts = new ArrayList<>();
        for (Expr expr : exprs) {
            texts.add(text(expr));
        }
        return texts;
    }

    private String withoutQualifier(Name name) {
        Scope.Match match = scope.find(name);
        List<String> parts = name.parts();
        return String.join(
                ".",
                match == null
                        ? parts
                        : parts.subList(parts.size() - match.fields().size() - 1, parts.size()));
    }

    private String literal(Literal literal) {
        Object value = literal.value();
        if (value == null) {
            return "NULL";
        } else if (value instanceof byte[] bytes) {
            return "X'" + HexFormat.of().withUpperCase().formatHex(bytes) + "'";
        } else if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof String || value instanceof Number || value instanceof Boolean) {
            return value.toString();
        }
        return new ValueText(analysis.binder().context().zone()).describe(Vector.of(literal.type(), List.of(value)), 0);
    }

    private static String operator(String name, List<String> operands) {
        String first = operands.get(0);
        return switch (name) {
            case "not" -> "(NOT " + first + ")";
            case "negative" -> "(- " + first + ")";
            case "positive" -> "(+ " + first + ")";
            case "~" -> "~" + first;
            case "isnull" -> "(" + first + " IS NULL)";
            case "isnotnull" -> "(" + first + " IS NOT NULL)";
            case "!=" -> "(NOT " + operator("=", operands) + ")";
            case "subscript" -> first + "[" + operands.get(1) + "]";
            case "concat" -> chain(operands, "concat(", ", ");
            case "like" ->
                first + " LIKE " + operands.get(1) + (operands.size() > 2 ? " ESCAPE '" + operands.get(2) + "'" : "");
            case "ilike" -> name + list(operands);
            case "rlike" -> "RLIKE" + list(operands);
            case "shiftleft" -> operator("<<", operands);
            case "shiftright" -> operator(">>", operands);
            case "shiftrightunsigned" -> operator(">>>", operands);
            default -> chain(operands, "(", " " + name + " ");
        };
    }

    private String call(Expr.Call call) {
        String name = call.name().last().toLowerCase(Locale.ROOT);
        List<String> arguments = CallResolver.countsRows(call) ? List.of("1") : texts(call.arguments());
        Expr filter = call.modifiers().filter();
        return switch (name) {
            case "if" -> "(IF" + list(arguments) + ")";
            case "extract" -> "extract(" + String.join(" FROM ", arguments) + ")";
            case "round", "bround" -> name + list(arguments.size() == 1 ? List.of(arguments.get(0), "0") : arguments);
            case "isnull", "isnotnull", "negative", "positive" -> operator(name, arguments);
            case "ceil",
                    "floor",
                    "sqrt",
                    "exp",
                    "power",
                    "sin",
                    "cos",
                    "tan",
                    "sign",
                    "signum",
                    "log10",
                    "log2",
                    "cbrt" -> name.toUpperCase(Locale.ROOT) + list(arguments);
            default -> name + modified(call, arguments, filter);
        };
    }

    private String modified(Expr.Call call, List<String> arguments, @Nullable Expr filter) {
        return (call.modifiers().distinct() ? "(DISTINCT " : "(") + String.join(", ", arguments) + ")"
                + (filter == null ? "" : " FILTER (WHERE " + text(filter) + ")");
    }

    private String choice(Expr.Case choice) {
        StringBuilder text = new StringBuilder("CASE");
        List<String> branches = texts(choice.branches());
        for (int i = 0; i < branches.size(); i += 2) {
            String when = choice.subject() == null
                    ? branches.get(i)
                    : operator("=", List.of(text(choice.subject()), branches.get(i)));
            text.append(" WHEN ").append(when).append(" THEN ").append(branches.get(i + 1));
        }
        return text + (choice.otherwise() == null ? "" : " ELSE " + text(choice.otherwise())) + " END";
    }

    /** Nests from the left, two operands at a time. */
    private static String chain(List<String> operands, String opening, String separator) {
        StringBuilder text = new StringBuilder(opening.repeat(operands.size() - 1)).append(operands.get(0));
        for (String operand : operands.subList(1, operands.size())) {
            text.append(separator).append(operand).append(')');
        }
        return text.toString();
    }

    private static String list(List<String> items) {
        return "(" + String.join(", ", items) + ")";
    }

    private String over(Window.Specified window) {
        return " OVER (" + String.join(", ", texts(window.partitionBy())) + ")";
    }
}
