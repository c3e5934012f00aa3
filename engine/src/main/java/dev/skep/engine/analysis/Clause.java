package dev.skep.engine.analysis;

import dev.skep.engine.error.Condition;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.sql.Name;
import org.jspecify.annotations.Nullable;

/** How the clause in which an expression stands resolves its names and aggregates. */
interface Clause {
    /** The columns of the input. */
    Scope scope();

    /**
     * What a name's first part means as an alias of the select list, or null.
     *
     * @param input the input's column that the name means otherwise, if there is one
     */
    default @Nullable Expression alias(Name name, Scope.@Nullable Match input) {
        return null;
    }

    /** The column that will hold an aggregate's result. */
    Expression aggregate(Plan.AggregateCall call);

    /** A clause that sees only its input, and allows no aggregate. */
    record Plain(Scope scope, Condition refusal, String place) implements Clause {
        static Plain constant(String place) {
            return new Plain(Scope.EMPTY, Condition.UNSUPPORTED_EXPR_FOR_OPERATOR, place);
        }

        @Override
        public Expression aggregate(Plan.AggregateCall call) {
            throw refusal.error("The aggregate function " + call.function().name() + " cannot stand in " + place + ".");
        }
    }
}
