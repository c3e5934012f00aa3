package dev.skep.engine.sql.parser;

import dev.skep.connector.DataType;
import dev.skep.engine.error.Condition;
import dev.skep.engine.sql.Expr;
import dev.skep.engine.sql.Query;
import dev.skep.engine.sql.Relation;
import dev.skep.engine.sql.grammar.SqlParser.OrganizationContext;
import dev.skep.engine.sql.grammar.SqlParser.PipeAggregateContext;
import dev.skep.engine.sql.grammar.SqlParser.PipeAliasContext;
import dev.skep.engine.sql.grammar.SqlParser.PipeContext;
import dev.skep.engine.sql.grammar.SqlParser.PipeDropContext;
import dev.skep.engine.sql.grammar.SqlParser.PipeExtendContext;
import dev.skep.engine.sql.grammar.SqlParser.PipeOrganizeContext;
import dev.skep.engine.sql.grammar.SqlParser.PipeRelationContext;
import dev.skep.engine.sql.grammar.SqlParser.PipeSelectContext;
import dev.skep.engine.sql.grammar.SqlParser.PipeSetContext;
import dev.skep.engine.sql.grammar.SqlParser.PipeSetOperationContext;
import dev.skep.engine.sql.grammar.SqlParser.PipeWhereContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads each operator after a {@code |>} as a query of the one before it. */
final class PipeBuilder {
    private static final Expr STAR = new Expr.Star(null, List.of());

    private final QueryBuilder queries;
    private final ExprBuilder expressions;

    PipeBuilder(QueryBuilder queries) {
        this.queries = queries;
        expressions = queries.expressions();
    }

    Query apply(Query before, PipeContext pipe) {
        // A join stays in view as it is, so that the keys that USING hides can still be named.
        Relation input = before instanceof Query.Select whole
                        && whole.from() != null
                        && whole.equals(Query.Select.allOf(whole.from()))
                ? whole.from()
                : new Relation.Piped(before);
        if (pipe instanceof PipeSelectContext select) {
            return queries.select(select.selectClause(), input, List.of(), select.selectTail());
        } else if (pipe instanceof PipeExtendContext extend) {
            return select(
                    input,
                    Stream.concat(Stream.of(STAR), expressions.items(extend.items()).stream())
                            .toList(),
                    null,
                    List.of());
        } else if (pipe instanceof PipeSetContext set) {
            return set(before, set);
        } else if (pipe instanceof PipeDropContext drop) {
            return select(
                    input, List.of(new Expr.Star(null, Syntax.each(drop.name(), expressions::name))), null, List.of());
        } else if (pipe instanceof PipeAliasContext alias) {
            return Query.Select.allOf(new Relation.Aliased(input, Syntax.identifier(alias.identifier()), List.of()));
        } else if (pipe instanceof PipeWhereContext where) {
            return select(input, List.of(STAR), expressions.build(where.expression()), List.of());
        } else if (pipe instanceof PipeAggregateContext aggregate) {
            return aggregate(input, aggregate);
        } else if (pipe instanceof PipeRelationContext relation) {
            return Query.Select.allOf(
                    relation.sample() != null
                            ? queries.relations().sample(input, relation.sample())
                            : queries.relations().extend(input, relation.relationSuffix()));
        } else if (pipe instanceof PipeSetOperationContext operation) {
            return queries.combine(
                    List.of(before, queries.term(operation.queryTerm())), List.of(operation.setOperator()));
        }
        OrganizationContext clauses = ((PipeOrganizeContext) pipe).organization();
        if (clauses.getChildCount() == 0) {
            throw Syntax.error(Condition.PARSE_SYNTAX_ERROR, pipe.start, "An operator must follow |>");
        }
        return queries.organize(Query.Select.allOf(input), clauses);
    }

    /** Each assignment sees those before it. */
    private Query set(Query before, PipeSetContext context) {
        Query result = before;
        for (int i = 0; i < context.identifier().size(); i++) {
            Expr item = new Expr.StarReplacing(
                    Syntax.simpleName(context.identifier(i)), expressions.build(context.expression(i)));
            result = select(new Relation.Piped(result), List.of(item), null, List.of());
        }
        return result;
    }

    /** The keys come first in the result, so that GROUP BY can name them by their positions. */
    private Query aggregate(Relation input, PipeAggregateContext context) {
        List<Expr> keys = expressions.items(context.keys);
        List<Expr> items = new ArrayList<>(keys);
        items.addAll(expressions.items(context.aggregates));
        if (items.isEmpty()) {
            throw Syntax.error(Condition.PARSE_SYNTAX_ERROR, context.start, "AGGREGATE needs aggregates or GROUP BY");
        }
        if (keys.stream()
                .anyMatch(key -> key instanceof Expr.Constant constant && constant.value() instanceof Integer)) {
            throw Syntax.unsupported(context.start, "positions in the GROUP BY of |> AGGREGATE");
        }
        List<Expr> groupBy = keys.isEmpty()
                ? List.of(new Expr.Grouping(Expr.GroupingKind.SETS, List.of(List.of())))
                : IntStream.rangeClosed(1, keys.size())
                        .<Expr>mapToObj(position -> new Expr.Constant(DataType.INT, position))
                        .toList();
        return select(input, items, null, groupBy);
    }

    private static Query select(Relation input, List<Expr> items, @Nullable Expr where, List<Expr> groupBy) {
        return new Query.Select(List.of(), false, items, input, where, groupBy, null, Map.of(), null);
    }
}
