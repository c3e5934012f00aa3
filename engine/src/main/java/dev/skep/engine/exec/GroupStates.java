package dev.skep.engine.exec;

import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Projection;
import dev.skep.engine.memory.MemoryBudget.Reservation;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.AggregateCall;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.GroupTable;
import dev.skep.engine.vector.RowHash;
import dev.skep.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One task's groups, with the state of each aggregate call for each. Once filled, any thread may read it. */
final class GroupStates {
    private final Execution execution;
    private final Projection keys;
    private final GroupTable table;
    private final List<CallState> calls = new ArrayList<>();
    private final Reservation reservation;
    private int[] groups = {};

    GroupStates(Plan.Aggregate node, Execution execution) {
        this.execution = execution;
        keys = new Projection(node.keys(), node.input().output());
        table = new GroupTable(node.keys().stream().map(Expression::type).toList());
        for (AggregateCall call : node.calls()) {
            calls.add(new CallState(call, node.input().output()));
        }
        reservation = execution.memory().newReservation();
        execution.onClose(reservation::close);
        if (node.keys().isEmpty()) {
            assign(new Batch(List.of(), 1));
        }
    }

    int size() {
        return table.size();
    }

    void add(Batch batch) {
        assign(keys.evaluate(batch));
        for (CallState call : calls) {
            call.add(batch, groups);
        }
        account();
    }

    /** Adds those of another task's groups whose keys hash to one of some parts. */
    void merge(GroupStates other, int part, int parts) {
        Batch otherKeys = new Batch(other.table.keys(), other.size());
        int[] groupOf = new int[other.size()];
        Arrays.fill(groupOf, GroupTable.ABSENT);
        int[] rows = new int[Math.min(other.size(), Batch.TARGET_ROWS)];
        long[] hashes = new long[rows.length];
        for (int first = 0; first < other.size(); first += rows.length) {
            execution.checkRunning();
            Batch chunk = otherKeys.slice(first, Math.min(rows.length, other.size() - first));
            RowHash.hash(chunk.columns(), chunk.size(), hashes);
            int count = 0;
            for (int row = 0; row < chunk.size(); row++) {
                rows[count] = row;
                count += Math.floorMod(hashes[row], parts) == part ? 1 : 0;
            }
            assign(chunk.take(rows, count));
            for (int i = 0; i < count; i++) {
                groupOf[first + rows[i]] = groups[i];
            }
        }
        for (int i = 0; i < calls.size(); i++) {
            calls.get(i).merge(other.calls.get(i), groupOf, execution);
        }
        account();
    }

    BatchStream results() {
        Batch allKeys = new Batch(table.keys(), size());
        return Streams.inChunks(size(), execution, (first, count) -> {
            List<Vector> columns = new ArrayList<>(allKeys.slice(first, count).columns());
            for (CallState call : calls) {
                columns.add(call.accumulator().results(first, count));
            }
            return new Batch(columns, count);
        });
    }

    void release() {
        reservation.close();
    }

    private void assign(Batch rows) {
        if (groups.length < rows.size()) {
            groups = new int[rows.size()];
        }
        table.assign(rows.columns(), rows.size(), groups);
        for (CallState call : calls) {
            call.accumulator().ensureGroups(table.size());
        }
    }

    private void account() {
        long bytes = table.retainedBytes();
        for (CallState call : calls) {
            bytes += call.retainedBytes();
        }
        reservation.resize(bytes);
    }
}
