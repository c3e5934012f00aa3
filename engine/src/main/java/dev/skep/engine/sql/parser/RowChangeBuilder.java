package dev.skep.engine.sql.parser;

import static dev.skep.engine.sql.parser.Syntax.each;

import dev.skep.engine.error.Condition;
import dev.skep.engine.sql.Expr;
import dev.skep.engine.sql.Name;
import dev.skep.engine.sql.Query;
import dev.skep.engine.sql.RowAction;
import dev.skep.engine.sql.RowAction.Kind;
import dev.skep.engine.sql.RowAction.Match;
import dev.skep.engine.sql.Statement;
import dev.skep.engine.sql.grammar.SqlParser.AssignmentsContext;
import dev.skep.engine.sql.grammar.SqlParser.CtesContext;
import dev.skep.engine.sql.grammar.SqlParser.DeleteContext;
import dev.skep.engine.sql.grammar.SqlParser.MergeClauseContext;
import dev.skep.engine.sql.grammar.SqlParser.MergeContext;
import dev.skep.engine.sql.grammar.SqlParser.TableAliasContext;
import dev.skep.engine.sql.grammar.SqlParser.UpdateContext;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds UPDATE, DELETE and MERGE. */
final class RowChangeBuilder {
    private final QueryBuilder queries;
    private final ExprBuilder expressions;

    RowChangeBuilder(QueryBuilder queries) {
        this.queries = queries;
        expressions = queries.expressions();
    }

    Statement update(UpdateContext context) {
        return new Statement.ChangeRows(
                "UPDATE",
                commonTables(context.ctes()),
                expressions.name(context.name()),
                alias(context.tableAlias()),
                null,
                null,
                List.of(set(Match.BOTH, expressions.optional(context.expression()), context.assignments())));
    }

    Statement delete(DeleteContext context) {
        return new Statement.ChangeRows(
                "DELETE",
                commonTables(context.ctes()),
                expressions.name(context.name()),
                alias(context.tableAlias()),
                null,
                null,
                List.of(new RowAction(
                        Match.BOTH, expressions.optional(context.expression()), Kind.DELETE, List.of(), List.of())));
    }

    Statement merge(MergeContext context) {
        Set<Match> exhausted = EnumSet.noneOf(Match.class);
        List<RowAction> actions = new ArrayList<>();
        for (MergeClauseContext clause : context.mergeClause()) {
            RowAction action = action(clause);
            if (exhausted.contains(action.match())) {
                throw Syntax.error(
                        Condition.NON_LAST_MATCHED_CLAUSE_OMIT_CONDITION,
                        clause.start,
                        "An earlier clause with no condition leaves no row for the WHEN");
            }
            if (action.condition() == null) {
                exhausted.add(action.match());
            }
            actions.add(action);
        }
        return new Statement.ChangeRows(
                "MERGE",
                commonTables(context.ctes()),
                expressions.name(context.name()),
                alias(context.tableAlias()),
                queries.relations().relationTerm(context.relationTerm()),
                expressions.optional(context.expression()),
                actions);
    }

    private RowAction action(MergeClauseContext clause) {
        Match match =
                clause.NOT() == null ? Match.BOTH : clause.SOURCE() == null ? Match.ONLY_SOURCE : Match.ONLY_TARGET;
        Kind kind = clause.INSERT() != null ? Kind.INSERT : clause.DELETE() != null ? Kind.DELETE : Kind.UPDATE;
        if ((kind == Kind.INSERT) != (match == Match.ONLY_SOURCE)) {
            throw Syntax.error(
                    Condition.PARSE_SYNTAX_ERROR,
                    clause.start,
                    "WHEN NOT MATCHED takes INSERT, and the other clauses UPDATE or DELETE, unlike the one");
        }
        Expr condition = expressions.optional(clause.expression());
        if (clause.assignments() != null) {
            return set(match, condition, clause.assignments());
        }
        if (kind == Kind.UPDATE && match == Match.ONLY_TARGET) {
            throw Syntax.error(Condition.PARSE_SYNTAX_ERROR, clause.stop, "With no source row, SET cannot take the *");
        }
        List<Name> columns = each(clause.name(), expressions::name);
        List<Expr> values = clause.expressions() == null
                ? List.of()
                : each(clause.expressions().expression(), expressions::build);
        if (!columns.isEmpty() && columns.size() != values.size()) {
            throw Syntax.error(
                    Condition.INVALID_SQL_SYNTAX,
                    clause.expressions().start,
                    "INSERT names " + columns.size() + " columns, but has " + values.size() + " values");
        }
        return new RowAction(match, condition, kind, columns, values);
    }

    private RowAction set(Match match, @Nullable Expr condition, AssignmentsContext assignments) {
        return new RowAction(
                match,
                condition,
                Kind.UPDATE,
                each(assignments.name(), expressions::name),
                each(assignments.expression(), expressions::build));
    }

    private Query.@Nullable With commonTables(@Nullable CtesContext context) {
        return queries.with(context, new Query.Values(List.of())) instanceof Query.With with ? with : null;
    }

    private static @Nullable String alias(@Nullable TableAliasContext context) {
        if (context == null) {
            return null;
        }
        if (context.identifiers() != null) {
            throw Syntax.error(
                    Condition.INVALID_SQL_SYNTAX,
                    context.identifiers().start,
                    "The table to change cannot rename its columns");
        }
        return Syntax.unquote((context.identifier() != null ? context.identifier() : context.bareAlias()).getText());
    }
}
