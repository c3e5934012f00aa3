package dev.skep.engine.sql;

import static dev.skep.engine.sql.Syntax.each;
import static dev.skep.engine.sql.Syntax.position;

import dev.skep.connector.DataType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.sql.grammar.SqlBaseVisitor;
import dev.skep.engine.sql.grammar.SqlParser.ArgumentContext;
import dev.skep.engine.sql.grammar.SqlParser.ArgumentsContext;
import dev.skep.engine.sql.grammar.SqlParser.BinaryContext;
import dev.skep.engine.sql.grammar.SqlParser.CallContext;
import dev.skep.engine.sql.grammar.SqlParser.CaseContext;
import dev.skep.engine.sql.grammar.SqlParser.CastContext;
import dev.skep.engine.sql.grammar.SqlParser.CollateContext;
import dev.skep.engine.sql.grammar.SqlParser.ConstantContext;
import dev.skep.engine.sql.grammar.SqlParser.DeleteContext;
import dev.skep.engine.sql.grammar.SqlParser.ExistsContext;
import dev.skep.engine.sql.grammar.SqlParser.ExpressionContext;
import dev.skep.engine.sql.grammar.SqlParser.ExpressionsContext;
import dev.skep.engine.sql.grammar.SqlParser.FieldContext;
import dev.skep.engine.sql.grammar.SqlParser.FrameBoundContext;
import dev.skep.engine.sql.grammar.SqlParser.IdentifiersContext;
import dev.skep.engine.sql.grammar.SqlParser.IntervalLiteralContext;
import dev.skep.engine.sql.grammar.SqlParser.ItemContext;
import dev.skep.engine.sql.grammar.SqlParser.ItemsContext;
import dev.skep.engine.sql.grammar.SqlParser.LambdaContext;
import dev.skep.engine.sql.grammar.SqlParser.LogicalContext;
import dev.skep.engine.sql.grammar.SqlParser.MergeContext;
import dev.skep.engine.sql.grammar.SqlParser.NameContext;
import dev.skep.engine.sql.grammar.SqlParser.NotContext;
import dev.skep.engine.sql.grammar.SqlParser.NumberLiteralContext;
import dev.skep.engine.sql.grammar.SqlParser.OperandContext;
import dev.skep.engine.sql.grammar.SqlParser.ParameterContext;
import dev.skep.engine.sql.grammar.SqlParser.ParenthesizedContext;
import dev.skep.engine.sql.grammar.SqlParser.PlainContext;
import dev.skep.engine.sql.grammar.SqlParser.PositionContext;
import dev.skep.engine.sql.grammar.SqlParser.PostfixCastContext;
import dev.skep.engine.sql.grammar.SqlParser.PredicateContext;
import dev.skep.engine.sql.grammar.SqlParser.ReferenceContext;
import dev.skep.engine.sql.grammar.SqlParser.SortItemsContext;
import dev.skep.engine.sql.grammar.SqlParser.StarContext;
import dev.skep.engine.sql.grammar.SqlParser.StringLiteralContext;
import dev.skep.engine.sql.grammar.SqlParser.StructContext;
import dev.skep.engine.sql.grammar.SqlParser.SubqueryContext;
import dev.skep.engine.sql.grammar.SqlParser.SubscriptContext;
import dev.skep.engine.sql.grammar.SqlParser.TestContext;
import dev.skep.engine.sql.grammar.SqlParser.TrimContext;
import dev.skep.engine.sql.grammar.SqlParser.TypedLiteralContext;
import dev.skep.engine.sql.grammar.SqlParser.UnaryContext;
import dev.skep.engine.sql.grammar.SqlParser.UpdateContext;
import dev.skep.engine.sql.grammar.SqlParser.WindowContext;
import dev.skep.engine.sql.grammar.SqlParser.WordLiteralContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Builds expressions from the parse tree. */
final class ExprBuilder extends SqlBaseVisitor<Expr> {
    /** These take a unit, written as a bare word, before two more arguments. */
    private static final Set<String> TAKING_UNIT =
            Set.of("timestampadd", "dateadd", "date_add", "timestampdiff", "datediff", "date_diff", "timediff");

    private final QueryBuilder queries;
    private final TokenBuffer tokens;
    private final Nesting nesting;

    ExprBuilder(QueryBuilder queries, TokenBuffer tokens, Nesting nesting) {
        this.queries = queries;
        this.tokens = tokens;
        this.nesting = nesting;
    }

    Expr build(ParserRuleContext context) {
        ParserRuleContext inner = context;
        while (inner.getChildCount() == 1
                && (inner instanceof TestContext
                        || inner instanceof PlainContext
                        || inner instanceof ConstantContext)) {
            inner = (ParserRuleContext) inner.getChild(0);
        }
        nesting.enter(inner.start, 1);
        Expr built = inner.accept(this);
        nesting.leave(1);
        return built;
    }

    @Nullable
    Expr optional(@Nullable ParserRuleContext context) {
        return context == null ? null : build(context);
    }

    List<Expr> list(@Nullable ExpressionsContext context) {
        return context == null ? List.of() : each(context.expression(), this::build);
    }

    List<Expr> arguments(@Nullable ArgumentsContext context) {
        return context == null ? List.of() : each(context.argument(), this::visitArgument);
    }

    List<Expr> items(@Nullable ItemsContext context) {
        return context == null ? List.of() : each(context.item(), this::visitItem);
    }

    List<SortItem> sortItems(@Nullable SortItemsContext context) {
        return context == null
                ? List.of()
                : each(context.sortItem(), item -> {
                    boolean descending = item.DESC() != null;
                    return new SortItem(
                            build(item.expression()),
                            descending,
                            item.NULLS() == null ? !descending : item.FIRST() != null);
                });
    }

    Name name(NameContext context) {
        if (context.expression() != null) {
            return nameIn(build(context.expression()), context.start);
        }
        return new Name(each(context.identifier(), Syntax::identifier), position(context.start));
    }

    static Name nameIn(Expr argument, Token where) {
        return new Name(SqlParser.parseName(constantText(argument, where)).parts(), position(where));
    }

    private static String constantText(Expr expr, Token where) {
        if (expr instanceof Expr.Constant constant && constant.value() instanceof String text) {
            return text;
        }
        if (expr instanceof Expr.Operator operator && operator.name().equals("concat")) {
            return String.join("", each(operator.operands(), part -> constantText(part, where)));
        }
        throw Syntax.unsupported(where, "IDENTIFIER of anything but string literals");
    }

    @Override
    public Expr visitItem(ItemContext context) {
        Expr value = build(context.expression());
        if (context.getChildCount() == 1) {
            return value;
        }
        ParserRuleContext alias = (ParserRuleContext) context.getChild(context.getChildCount() - 1);
        return new Expr.Alias(
                value,
                alias instanceof IdentifiersContext many
                        ? Syntax.identifiers(many)
                        : List.of(Syntax.identifier(alias)));
    }

    @Override
    public Expr visitNot(NotContext context) {
        return operator("not", context.start, build(context.expression()));
    }

    @Override
    public Expr visitLogical(LogicalContext context) {
        Deque<ExpressionContext> chain = new ArrayDeque<>();
        ExpressionContext rest = context;
        while (rest instanceof LogicalContext link && link.operator.getType() == context.operator.getType()) {
            chain.push(link.right);
            rest = link.left;
        }
        chain.push(rest);
        List<Expr> terms = each(List.copyOf(chain), this::build);
        return context.AND() != null ? new Expr.And(terms) : new Expr.Or(terms);
    }

    @Override
    public Expr visitTest(TestContext context) {
        PredicateContext predicate = context.predicate();
        Expr value = build(context.operand());
        Token kind = predicate.kind;
        boolean negated = predicate.getChild(predicate.IS() == null ? 0 : 1).getPayload() != kind;
        String word = Syntax.upper(kind);
        if (word.equals("NULL") || word.equals("UNKNOWN")) {
            return operator(negated ? "isnotnull" : "isnull", kind, value);
        }
        Expr test = switch (word) {
            case "BETWEEN" -> new Expr.Between(value, build(predicate.operand(0)), build(predicate.operand(1)));
            case "IN" ->
                predicate.query() != null
                        ? new Expr.InQuery(value, queries.query(predicate.query()), source(predicate.query()))
                        : new Expr.InList(value, list(predicate.expressions()));
            case "TRUE" -> operator("<=>", kind, value, Constants.TRUE);
            case "FALSE" -> operator("<=>", kind, value, Constants.FALSE);
            case "DISTINCT" -> operator("<=>", kind, value, build(predicate.operand(0)));
            default ->
                match(word.equals("REGEXP") ? "rlike" : word.toLowerCase(Locale.ROOT), value, predicate, negated);
        };
        return negated != word.equals("DISTINCT") && predicate.quantifier == null ? operator("not", kind, test) : test;
    }

    private Expr match(String name, Expr value, PredicateContext predicate, boolean negated) {
        Token where = predicate.kind;
        if (predicate.quantifier != null) {
            return new Expr.LikeList(
                    name, value, list(predicate.expressions()), predicate.ALL() != null, negated, position(where));
        }
        Expr pattern = build(predicate.operand(0));
        return predicate.string() == null
                ? operator(name, where, value, pattern)
                : operator(name, where, value, pattern, text(Constants.string(predicate.string())));
    }

    @Override
    public Expr visitUnary(UnaryContext context) {
        String name = switch (context.operator.getText()) {
            case "-" -> "negative";
            case "+" -> "positive";
            default -> "~";
        };
        return operator(name, context.operator, build(context.operand()));
    }

    @Override
    public Expr visitBinary(BinaryContext context) {
        String symbol = context.operator.getText().toLowerCase(Locale.ROOT);
        if (symbol.equals("||")) {
            Deque<OperandContext> chain = new ArrayDeque<>();
            OperandContext rest = context;
            while (rest instanceof BinaryContext link && link.operator.getType() == context.operator.getType()) {
                chain.push(link.right);
                rest = link.left;
            }
            chain.push(rest);
            return new Expr.Operator("concat", each(List.copyOf(chain), this::build), position(context.operator));
        }
        String name = switch (symbol.repeat(context.getChildCount() - 2)) {
            case "==" -> "=";
            case "<>" -> "!=";
            case "!<" -> ">=";
            case "!>" -> "<=";
            case "<<" -> "shiftleft";
            case ">>" -> "shiftright";
            case ">>>" -> "shiftrightunsigned";
            default -> symbol;
        };
        return operator(name, context.operator, build(context.left), build(context.right));
    }

    @Override
    public Expr visitCase(CaseContext context) {
        return new Expr.Case(
                optional(context.subject), each(context.branches, this::build), optional(context.otherwise));
    }

    @Override
    public Expr visitCast(CastContext context) {
        return new Expr.Cast(
                build(context.expression()),
                DataTypes.build(context.dataType()),
                context.TRY_CAST() != null,
                position(context.start));
    }

    @Override
    public Expr visitPostfixCast(PostfixCastContext context) {
        return new Expr.Cast(
                build(context.primary()), DataTypes.build(context.dataType()), false, position(context.start));
    }

    @Override
    public Expr visitExists(ExistsContext context) {
        return new Expr.Exists(queries.query(context.query()), source(context.query()));
    }

    @Override
    public Expr visitSubquery(SubqueryContext context) {
        return new Expr.Subquery(queries.query(context.query()), source(context.query()));
    }

    @Override
    public Expr visitStruct(StructContext context) {
        return new Expr.Row(items(context.items()), true, position(context.start));
    }

    @Override
    public Expr visitParenthesized(ParenthesizedContext context) {
        List<Expr> items = items(context.items());
        return items.size() == 1 && !(items.get(0) instanceof Expr.Alias)
                ? items.get(0)
                : new Expr.Row(items, false, position(context.start));
    }

    @Override
    public Expr visitPosition(PositionContext context) {
        return call("locate", context.start, each(context.operand(), this::build));
    }

    /** As in Spark, the forms with two arguments take the characters first. */
    @Override
    public Expr visitTrim(TrimContext context) {
        String name = context.LEADING() != null ? "ltrim" : context.TRAILING() != null ? "rtrim" : "trim";
        return call(name, context.start, each(context.operand(), this::build));
    }

    @Override
    public Expr visitStar(StarContext context) {
        List<String> parts = each(context.identifier(), Syntax::identifier);
        return new Expr.Star(
                parts.isEmpty() ? null : new Name(parts, position(context.start)), each(context.name(), this::name));
    }

    @Override
    public Expr visitLambda(LambdaContext context) {
        return new Expr.Lambda(
                queries.columnNames(context.identifier(), context.identifiers()), build(context.expression()));
    }

    @Override
    public Expr visitCall(CallContext context) {
        Name name = name(context.name());
        List<Expr> arguments = new ArrayList<>(each(context.argument(), this::visitArgument));
        if (name.is("identifier") && arguments.size() == 1) {
            return new Expr.Reference(nameIn(arguments.get(0), context.start));
        }
        String function = name.dotted().toLowerCase(Locale.ROOT);
        boolean keywords = !context.FROM().isEmpty()
                || !context.FOR().isEmpty()
                || !context.PLACING().isEmpty();
        if (keywords && !Set.of("extract", "substring", "substr", "overlay").contains(function)) {
            throw Syntax.error(
                    Condition.PARSE_SYNTAX_ERROR, context.start, "Commas must separate the arguments of " + name);
        }
        boolean takesUnit =
                (keywords && function.equals("extract")) || (arguments.size() == 3 && TAKING_UNIT.contains(function));
        if (takesUnit && arguments.get(0) instanceof Expr.Reference unit) {
            arguments.set(0, text(unit.name().dotted()));
        }
        Expr.Modifiers modifiers = new Expr.Modifiers(
                context.DISTINCT() != null,
                optional(context.expression()),
                context.nulls(0) != null && context.nulls(0).IGNORE() != null,
                sortItems(context.sortItems()),
                context.window() == null ? null : window(context.window()));
        return new Expr.Call(
                name, List.copyOf(arguments), modifiers.equals(Expr.Modifiers.NONE) ? Expr.Modifiers.NONE : modifiers);
    }

    @Override
    public Expr visitArgument(ArgumentContext context) {
        Expr value = build(context.expression());
        return context.identifier() == null
                ? value
                : new Expr.NamedArgument(Syntax.identifier(context.identifier()), value);
    }

    Window window(WindowContext context) {
        if (context.identifier() != null) {
            return new Window.Named(Syntax.simpleName(context.identifier()));
        }
        List<Window.Bound> bounds = each(context.frameBound(), this::bound);
        Window.Frame frame = bounds.isEmpty()
                ? null
                : new Window.Frame(
                        context.ROWS() != null,
                        bounds.get(0),
                        bounds.size() > 1 ? bounds.get(1) : new Window.Bound(Window.Direction.CURRENT_ROW, null));
        return new Window.Specified(list(context.expressions()), sortItems(context.sortItems()), frame);
    }

    private Window.Bound bound(FrameBoundContext context) {
        Window.Direction direction = context.CURRENT() != null
                ? Window.Direction.CURRENT_ROW
                : Window.Direction.valueOf(Syntax.upper(context.stop));
        return new Window.Bound(direction, optional(context.expression()));
    }

    @Override
    public Expr visitReference(ReferenceContext context) {
        return new Expr.Reference(Syntax.simpleName(context));
    }

    @Override
    public Expr visitSubscript(SubscriptContext context) {
        return operator("subscript", context.start, build(context.primary()), build(context.expression()));
    }

    @Override
    public Expr visitField(FieldContext context) {
        Expr base = build(context.primary());
        if (base instanceof Expr.Reference reference) {
            List<String> parts = new ArrayList<>(reference.name().parts());
            parts.add(Syntax.identifier(context.identifier()));
            return new Expr.Reference(
                    new Name(List.copyOf(parts), reference.name().position()));
        }
        return new Expr.Member(base, Syntax.simpleName(context.identifier()));
    }

    @Override
    public Expr visitCollate(CollateContext context) {
        throw Syntax.unsupported(context.COLLATE().getSymbol(), "collations");
    }

    @Override
    public Expr visitNumberLiteral(NumberLiteralContext context) {
        return Constants.number(context.digits, context.getChildCount() > 1);
    }

    @Override
    public Expr visitStringLiteral(StringLiteralContext context) {
        String text = Constants.string(context.string());
        return context.start.getText().startsWith("\"") && changesRows(context)
                ? new Expr.Constant(DataType.STRING, text, position(context.start))
                : text(text);
    }

    private static boolean changesRows(ParserRuleContext part) {
        return Stream.iterate(part, Objects::nonNull, ParserRuleContext::getParent)
                .anyMatch(whole -> whole instanceof UpdateContext
                        || whole instanceof DeleteContext
                        || whole instanceof MergeContext);
    }

    @Override
    public Expr visitWordLiteral(WordLiteralContext context) {
        return context.NULL() != null ? Constants.NULL : context.TRUE() != null ? Constants.TRUE : Constants.FALSE;
    }

    @Override
    public Expr visitParameter(ParameterContext context) {
        if (context.identifier() != null) {
            throw Syntax.unsupported(context.start, "named parameters (write ? instead)");
        }
        return new Expr.Parameter(tokens.markerIndex(context.start));
    }

    @Override
    public Expr visitIntervalLiteral(IntervalLiteralContext context) {
        return Constants.interval(context.interval());
    }

    @Override
    public Expr visitTypedLiteral(TypedLiteralContext context) {
        return Constants.typed(context.type, context.stop);
    }

    /** Two markers differ though they read alike, so the place of a query that holds one is part of its text. */
    private String source(ParserRuleContext query) {
        return Syntax.source(query.start, query.stop) + (queries.holdsMarker(query) ? position(query.start) : "");
    }

    private static Expr text(String value) {
        return new Expr.Constant(DataType.STRING, value);
    }

    private static Expr operator(String name, Token where, Expr... operands) {
        return new Expr.Operator(name, List.of(operands), position(where));
    }

    private static Expr call(String name, Token where, List<Expr> arguments) {
        return new Expr.Call(new Name(List.of(name), position(where)), arguments, Expr.Modifiers.NONE);
    }
}
