package dev.skep.engine.exec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.error.Cancellation;
import dev.skep.engine.exec.PhysicalPlan.Slice;
import dev.skep.engine.exec.planner.PhysicalPlanner;
import dev.skep.engine.expression.Expression.ColumnRef;
import dev.skep.engine.memory.MemoryBudget;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.RowBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;

/** Runs plans over rows that are Java lists, and checks that all memory is given back. */
public abstract class PlanCase {
    protected static final long AMPLE = 1 << 30;
    protected static final long TINY = 1 << 12;

    protected final Random random = new Random(4);
    protected final TaskPool pool = new TaskPool(3);

    @AfterEach
    void closePool() {
        pool.close();
    }

    /** The rows as three slices of batches of up to 700 rows. */
    protected static Plan table(List<ColumnRef> columns, List<List<Object>> rows) {
        List<Plan> parts = new ArrayList<>();
        for (int part = 0; part < 3; part++) {
            List<Batch> batches = new ArrayList<>();
            int end = (part + 1) * rows.size() / 3;
            for (int from = part * rows.size() / 3; from < end; from += 700) {
                RowBuffer buffer = new RowBuffer(Streams.types(columns));
                rows.subList(from, Math.min(end, from + 700)).forEach(buffer::addRow);
                batches.add(buffer.build());
            }
            parts.add(new Plan.Rows(columns, batches));
        }
        return new Plan.Union(parts, columns);
    }

    /** Reads the slices in parallel, and then again, which must give the same rows. */
    protected List<List<Object>> run(Plan plan, long budget) {
        MemoryBudget memory = new MemoryBudget(budget);
        List<List<Object>> all = new ArrayList<>();
        try (Execution execution = new Execution(pool, memory, Cancellation.withoutTimeout())) {
            List<Slice> slices = PhysicalPlanner.plan(plan).start(execution);
            List<List<List<Object>>> parts = execution.runTasks(slices.size(), task -> read(slices.get(task)));
            for (int i = 0; i < slices.size(); i++) {
                assertThat(counted(read(slices.get(i)))).isEqualTo(counted(parts.get(i)));
                all.addAll(parts.get(i));
            }
        }
        assertThat(memory.used()).isZero();
        return all;
    }

    protected static List<List<Object>> read(Slice slice) {
        List<List<Object>> rows = new ArrayList<>();
        Streams.drain(slice, batch -> {
            assertThat(batch.size()).isPositive();
            IntStream.range(0, batch.size()).mapToObj(batch::row).forEach(rows::add);
        });
        return rows;
    }

    protected static Map<List<Object>, Long> counted(List<List<Object>> rows) {
        return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
    }

    protected <T> T sometimesNull(T value) {
        return random.nextInt(12) == 0 ? null : value;
    }
}
