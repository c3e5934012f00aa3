package dev.skep.engine.exec.join;

import dev.skep.connector.DataType;
import dev.skep.engine.exec.PhysicalPlan;
import dev.skep.engine.exec.Streams;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.expression.Expressions;
import dev.skep.engine.expression.Projection;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.JoinType;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.Layout;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A join in terms of its build and probe sides, with its condition taken apart into keys and a residual. */
final class JoinSpec {
    final JoinType type;
    final List<ColumnRef> output;
    final Side build;
    final Side probe;

    /** For each key, whether NULL equals NULL. */
    final List<Boolean> nullSafe = new ArrayList<>();

    /** The first so many keys come from the condition, and the others from a mark's test. */
    final int conditionKeys;

    final List<Expression> residual;

    /** The terms of a mark's test, its keys included. */
    final List<Expression> test;

    /** Whether the output depends on which of that side's rows found a match. */
    final boolean tracksBuild;

    final boolean tracksProbe;
    final boolean buildLeft;

    /** What the join needs of one input: some of its columns, and its keys. */
    static final class Side {
        private final List<ColumnRef> layout;
        private final Set<Integer> ids;
        private final List<Expression> columns = new ArrayList<>();
        private final List<Integer> keys = new ArrayList<>();

        private Side(List<ColumnRef> layout) {
            this.layout = layout;
            ids = layout.stream().map(ColumnRef::id).collect(Collectors.toSet());
        }

        List<DataType> types() {
            return Streams.types(columns);
        }

        /** Turns the input's slices into slices of what the join needs. */
        List<PhysicalPlan.Slice> prepare(List<PhysicalPlan.Slice> slices) {
            return Streams.mapEach(slices, () -> new Projection(columns, layout)::evaluate);
        }

        /** The first so many keys of prepared rows. */
        Batch keys(Batch rows, int count) {
            return rows.select(keys.subList(0, count));
        }

        Expression key(int index) {
            return columns.get(keys.get(index));
        }

        /** Where a column lies in prepared rows, or -1. */
        int positionOf(ColumnRef column) {
            for (int i = 0; i < columns.size(); i++) {
                if (columns.get(i) instanceof ColumnRef held && held.id() == column.id()) {
                    return i;
                }
            }
            return -1;
        }

        private int add(Expression expression) {
            if (!columns.contains(expression)) {
                columns.add(expression);
            }
            return columns.indexOf(expression);
        }

        private boolean computes(Expression expression) {
            Set<ColumnRef> read = Expressions.referencedColumns(expression);
            return !read.isEmpty() && read.stream().allMatch(column -> ids.contains(column.id()));
        }
    }

    JoinSpec(Plan.Join node, List<ColumnRef> output) {
        this.output = output;
        type = node.type();
        buildLeft = node.buildLeft();
        build = new Side((buildLeft ? node.left() : node.right()).output());
        probe = new Side((buildLeft ? node.right() : node.left()).output());
        boolean tracksLeft = type != JoinType.INNER && type != JoinType.RIGHT;
        boolean tracksRight = type == JoinType.RIGHT || type == JoinType.FULL;
        tracksBuild = buildLeft ? tracksLeft : tracksRight;
        tracksProbe = buildLeft ? tracksRight : tracksLeft;

        residual = new ArrayList<>();
        for (Expression term : terms(node.condition())) {
            if (!addKey(term)) {
                residual.add(term);
            }
        }
        conditionKeys = keyCount();
        Plan.Mark mark = node.mark();
        test = mark == null ? List.of() : terms(mark.test());
        test.forEach(this::addKey);

        for (ColumnRef column : Expressions.referencedColumns(Stream.of(output, residual, test)
                .<Expression>flatMap(List::stream)
                .toList())) {
            Stream.of(build, probe).filter(side -> side.computes(column)).forEach(side -> side.add(column));
        }
    }

    int keyCount() {
        return nullSafe.size();
    }

    /** Whether a probe row without a match leaves no trace in the output. */
    boolean dropsUnmatchedProbeRows() {
        return !tracksProbe || type == JoinType.SEMI;
    }

    /** The rows in which a key of the mark's test is NULL, so that the test cannot be true but may be unknown. */
    int[] rowsWithNullTestKey(Side side, Batch rows) {
        Batch keys = side.keys(rows, keyCount());
        BitSet found = new BitSet();
        for (int key = conditionKeys; key < keyCount(); key++) {
            boolean[] nulls =
                    nullSafe.get(key) ? null : keys.column(key).flatten().nulls();
            for (int row = 0; nulls != null && row < rows.size(); row++) {
                if (nulls[row]) {
                    found.set(row);
                }
            }
        }
        return found.stream().toArray();
    }

    private static List<Expression> terms(Expression condition) {
        return Expressions.conjuncts(condition).stream()
                .filter(term -> !(term instanceof Expression.Literal literal && Objects.equals(literal.value(), true)))
                .toList();
    }

    private boolean addKey(Expression term) {
        if (!(term instanceof Expression.Call call)
                || !Set.of("=", "==", "<=>").contains(call.function().name())
                || !Expressions.isDeterministic(call)) {
            return false;
        }
        int buildOperand = build.computes(call.children().get(0)) ? 0 : 1;
        Expression buildKey = call.children().get(buildOperand);
        Expression probeKey = call.children().get(1 - buildOperand);
        if (!build.computes(buildKey) || !probe.computes(probeKey) || !sameEncoding(buildKey.type(), probeKey.type())) {
            return false;
        }
        build.keys.add(build.add(buildKey));
        probe.keys.add(probe.add(probeKey));
        nullSafe.add(call.function().name().equals("<=>"));
        return true;
    }

    private static boolean sameEncoding(DataType a, DataType b) {
        return Layout.of(a) == Layout.of(b)
                && ((a instanceof DataType.DecimalType x && b instanceof DataType.DecimalType y)
                        ? x.scale() == y.scale()
                        : a.kind() == b.kind());
    }
}
