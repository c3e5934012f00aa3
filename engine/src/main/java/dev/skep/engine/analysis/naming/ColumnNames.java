package dev.skep.engine.analysis.naming;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.IntervalType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.analysis.binding.FunctionNames;
import dev.skep.engine.analysis.binding.SpecialForm;
import dev.skep.engine.analysis.context.Analysis;
import dev.skep.engine.analysis.context.Scope;
import dev.skep.engine.analysis.expression.Clause;
import dev.skep.engine.analysis.expression.ExpressionResolver;
import dev.skep.engine.analysis.expression.Stars;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.function.value.ValueText;
import dev.skep.engine.sql.Expr;
import dev.skep.engine.sql.Name;
import dev.skep.engine.sql.Query;
import dev.skep.engine.sql.Window;
import dev.skep.engine.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Gives a result column with no alias the name that Spark gives it, which is its expression in a normal form. */
public final class ColumnNames {
    private static final Set<String> CASTS = Set.of(
            "boolean",
            "tinyint",
            "smallint",
            "int",
            "bigint",
            "float",
            "double",
            "decimal",
            "date",
            "timestamp",
            "binary",
            "string");

    private final Analysis analysis;
    private final Scope scope;

    private final Map<String, Window> windows;
    private final Predicate<Name> isLateralAlias;

    /** Those of the lambdas around the part that is being written. */
    private final List<String> parameters = new ArrayList<>();

    public ColumnNames(Analysis analysis, Scope scope, Map<String, Window> windows, Predicate<Name> isLateralAlias) {
        this.isLateralAlias = isLateralAlias;
        this.windows = windows;
        this.analysis = analysis;
        this.scope = scope;
    }

    public String of(Expr item) {
        Expr named = item instanceof Expr.Cast cast ? cast.value() : item;
        if (item instanceof Expr.Call call && isCast(call)) {
            named = call.arguments().get(0);
        }
        if (named != item
                && named instanceof Expr.Reference reference
                && !isBareFunction(named)
                && withoutQualifier(reference.name()).length()
                        > reference.name().last().length()) {
            return text(item);
        }
        boolean lateral = named instanceof Expr.Reference reference && isLateralAlias.test(reference.name());
        String given = lateral || isBareFunction(named) ? null : named.givenName();
        return given != null ? given : text(item);
    }

    private static boolean isCast(Expr.Call call) {
        return call.arguments().size() == 1 && CASTS.contains(FunctionNames.key(call.name()));
    }

    private boolean isBareFunction(Expr expr) {
        return expr instanceof Expr.Reference reference
                && ExpressionResolver.BARE_FUNCTIONS.contains(
                        reference.name().dotted().toLowerCase(Locale.ROOT))
                && scope.find(reference.name()) == null;
    }

    String text(Expr expr) {
        if (expr instanceof Expr.Reference reference) {
            return reference(reference);
        } else if (expr instanceof Expr.Operator operator) {
            return dateArithmetic(operator, texts(operator.operands()));
        } else if (expr instanceof Expr.Call call) {
            return isCast(call)
                    ? text(call.arguments().get(0))
                    : new CallNames(
                                    this,
                                    call,
                                    SpecialForm.find(call.name()) == null ? analysis.findFunction(call.name()) : null)
                            .text(windows);
        } else if (expr instanceof Expr.Row row) {
            return row.keyword() ? text(row.asCall()) : namedStruct(row.fields(), "");
        } else if (expr instanceof Expr.LikeList like) {
            String value = text(like.value());
            return (like.negated() ? "notlike" : "like") + (like.all() ? "all(" : "any(")
                    + (like.operator().equals("ilike") ? "lower(" + value + ")" : value) + ")";
        } else if (expr instanceof Expr.Cast cast) {
            return cast.type().kind().isNested()
                    ? text(cast.value())
                    : (cast.orNull() ? "TRY_CAST(" : "CAST(") + text(cast.value()) + " AS "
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
            parameters.addAll(lambda.parameters());
            String body = text(lambda.body());
            parameters
                    .subList(parameters.size() - lambda.parameters().size(), parameters.size())
                    .clear();
            return CallNames.lambda(body, lambda.parameters().size());
        } else if (expr instanceof Expr.Subquery subquery) {
            return "scalarsubquery" + outerColumns(subquery.query());
        } else if (expr instanceof Expr.Exists exists) {
            return "exists" + outerColumns(exists.query());
        } else if (expr instanceof Expr.InQuery in) {
            return "(" + (in.value() instanceof Expr.Row row ? namedStruct(row.fields(), "'") : text(in.value()))
                    + " IN (listquery" + outerColumns(in.query()) + "))";
        } else if (expr instanceof Expr.Member member) {
            return text(member.base()) + "." + member.field().last();
        } else if (expr instanceof Expr.Alias alias) {
            return text(alias.value()) + " AS " + alias.names().get(0);
        }
        Clause clause = Clause.Plain.of(scope, null, "a name");
        if (expr instanceof Expr.Star star) {
            return new Stars(analysis, clause)
                    .expand(star).stream().map(Stars.Expansion::name).collect(Collectors.joining(", "));
        }
        return literal((Literal) new ExpressionResolver(analysis, clause).resolve(expr));
    }

    private String reference(Expr.Reference reference) {
        List<String> parts = new ArrayList<>(reference.name().parts());
        if (parameters.stream().anyMatch(parts.get(0)::equalsIgnoreCase)) {
            parts.set(0, CallNames.variable());
            return String.join(".", parts);
        }
        if (isLateralAlias.test(reference.name())) {
            return "lateralAliasReference(" + reference.name().dotted() + ")";
        }
        if (!isBareFunction(reference)) {
            return withoutQualifier(reference.name());
        }
        return parts.get(0).toLowerCase(Locale.ROOT).replaceFirst(".*user", "current_user") + "()";
    }

    private String outerColumns(Query subquery) {
        return list(analysis.operandsOf(subquery).stream()
                .map(column -> ((Expression.ColumnRef) column).name())
                .toList());
    }

    private String namedStruct(List<Expr> fields, String quote) {
        List<String> parts = new ArrayList<>();
        for (Expr field : fields) {
            parts.add(quote + Objects.requireNonNullElse(field.givenName(), "col" + (parts.size() / 2 + 1)) + quote);
            parts.add(text(field));
        }
        return "named_struct" + list(parts);
    }

    /** Spark names + and - of dates and timestamps after what it rewrites them to. */
    private String dateArithmetic(Expr.Operator operator, List<String> operands) {
        List<? extends Expression> values = analysis.operandsOf(operator);
        Kind left = values.isEmpty() ? Kind.VOID : values.get(0).type().kind();
        if (left != Kind.DATE && left != Kind.TIMESTAMP && left != Kind.TIMESTAMP_NTZ) {
            return operator(operator.name(), operands);
        }
        boolean adds = operator.name().equals("+");
        DataType right = values.get(1).type();
        if (!(right instanceof IntervalType interval)) {
            return right.kind().isIntegral()
                    ? (adds ? "date_add" : "date_sub") + list(operands)
                    : operator(operator.name(), operands);
        }
        if (left == Kind.DATE && interval.end() == DataType.IntervalUnit.DAY) {
            String days = "extractansiintervaldays(" + operands.get(1) + ")";
            return "date_add" + list(List.of(operands.get(0), adds ? days : operator("negative", List.of(days))));
        }
        return String.join(" " + operator.name() + " ", operands);
    }

    List<String> texts(List<Expr> exprs) {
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

    static String operator(String name, List<String> operands) {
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
            case "ilike" -> name + list(operands.subList(0, 2));
            case "rlike" -> "RLIKE" + list(operands);
            case "shiftleft" -> operator("<<", operands);
            case "shiftright" -> operator(">>", operands);
            case "shiftrightunsigned" -> operator(">>>", operands);
            default -> chain(operands, "(", " " + name + " ");
        };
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
}
