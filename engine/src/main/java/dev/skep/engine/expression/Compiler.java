package dev.skep.engine.expression;

import dev.skep.engine.error.Condition;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.function.Casts;
import dev.skep.engine.function.Kernels;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.ConstantVector;
import dev.skep.engine.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns expressions over one layout of columns into evaluators. */
final class Compiler {
    private final Map<Integer, Integer> positions = new HashMap<>();

    Compiler(List<ColumnRef> layout) {
        for (int i = 0; i < layout.size(); i++) {
            positions.putIfAbsent(layout.get(i).id(), i);
        }
    }

    List<Evaluator> compileAll(List<? extends Expression> expressions) {
        List<Evaluator> evaluators = new ArrayList<>(expressions.size());
        for (Expression expression : expressions) {
            evaluators.add(compile(expression));
        }
        return evaluators;
    }

    Evaluator compile(Expression expression) {
        List<Expression> children = expression.children();
        if (expression instanceof ColumnRef column) {
            return new Column(positionOf(column));
        }
        if (expression instanceof Literal literal) {
            return new Constant(ConstantVector.of(literal.type(), literal.value(), 1));
        }
        if (expression instanceof Expression.Call call) {
            return new KernelCall(
                    call.function().kernels().get(),
                    compileAll(children),
                    call.function().deterministic());
        }
        if (expression instanceof Expression.Cast cast) {
            return new KernelCall(
                    Casts.kernel(cast.child().type(), cast.type(), cast.mode(), cast.zone(), cast.targetColumn()),
                    compileAll(children),
                    true);
        }
        if (expression instanceof Expression.StructField field) {
            Evaluator struct = compile(field.child());
            return batch -> Kernels.field(struct.evaluate(batch).asStructs(), field.index());
        }
        if (expression instanceof Expression.In) {
            return in(children.get(0), children.subList(1, children.size()));
        }
        List<Branch> branches = new ArrayList<>(children.size());
        for (Expression child : children) {
            branches.add(branch(child));
        }
        if (expression instanceof Expression.And || expression instanceof Expression.Or) {
            return new Connective(branches, expression instanceof Expression.Or);
        }
        return new Choice(expression.type(), branches, expression instanceof Expression.Case);
    }

    Branch branch(Expression expression) {
        List<ColumnRef> read = List.copyOf(Expressions.referencedColumns(expression));
        int[] readPositions = new int[read.size()];
        for (int i = 0; i < readPositions.length; i++) {
            readPositions[i] = positionOf(read.get(i));
        }
        return new Branch(new Compiler(read).compile(expression), readPositions);
    }

    private Evaluator in(Expression value, List<Expression> items) {
        if (items.stream().allMatch(Expressions::isConstant)) {
            return new KernelCall(new ConstantSet(value.type(), items), List.of(compile(value)), true);
        }
        return new ListSearch(compile(value), items.stream().map(this::branch).toList());
    }

    private int positionOf(ColumnRef column) {
        Integer position = positions.get(column.id());
        if (position == null) {
            throw Condition.INTERNAL_ERROR.error(
                    "The column " + ExpressionPrinter.print(column) + " is not in its operator's input.");
        }
        return position;
    }

    private record Column(int position) implements Evaluator {
        @Override
        public Vector evaluate(Batch batch) {
            return batch.column(position);
        }
    }

    record Constant(ConstantVector value) implements Evaluator {
        @Override
        public Vector evaluate(Batch batch) {
            return value.withSize(batch.size());
        }
    }
}
