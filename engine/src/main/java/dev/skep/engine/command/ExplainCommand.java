package dev.skep.engine.command;

import dev.skep.engine.command.context.Command;
import dev.skep.engine.command.context.Listing;
import dev.skep.engine.command.context.PlannedQuery;
import dev.skep.engine.command.context.StatementContext;
import dev.skep.engine.config.Secrets;
import dev.skep.engine.exec.PhysicalPlan;
import dev.skep.engine.optimizer.Optimizer;
import dev.skep.engine.plan.PlanPrinter;
import dev.skep.engine.profile.Phase;
import dev.skep.engine.sql.Statement;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** EXPLAIN shows a statement's plans and runs nothing. EXPLAIN ANALYZE runs it, and adds what that took. */
final class ExplainCommand {
    private ExplainCommand() {}

    static Command of(
            Statement.Explain explain, Command command, Supplier<Command.Output> run, StatementContext context) {
        Statement statement = explain.statement();
        return new Listing(Listing.strings("plan"), () -> {
            String plans = command.queries().isEmpty()
                    ? "== Physical Plan ==\nExecute " + statement.getClass().getSimpleName() + "\n"
                    : command.queries().stream()
                            .map(query -> plans(query, explain.mode()))
                            .collect(Collectors.joining("\n"));
            String shown = Secrets.keysHiddenIn(
                    Secrets.keysHiddenIn(plans), context.input().sql());
            boolean runs = explain.mode() == Statement.ExplainMode.ANALYZE;
            return Stream.of(Listing.row(runs ? shown + "\n" + figures(run.get(), context) : shown));
        });
    }

    private static String figures(Command.Output output, StatementContext context) {
        BatchStream rows = output.rows();
        long count = rows == null ? output.count() : context.profile().timed(Phase.RUN_QUERY, () -> drain(rows));
        return context.profile().report() + "\n" + count + (rows == null ? " rows written\n" : " rows returned\n");
    }

    private static long drain(BatchStream rows) {
        long count = 0;
        try (rows) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                count += batch.size();
            }
        }
        return count;
    }

    private static String plans(PlannedQuery query, Statement.ExplainMode mode) {
        StringBuilder physical = new StringBuilder();
        print(query.physical(), 0, physical);
        return section("Analyzed Logical Plan", query, PlanPrinter.print(query.analysed())) + "\n"
                + (mode == Statement.ExplainMode.EXTENDED ? firedRules(query) + "\n" : "")
                + section("Optimized Logical Plan", query, PlanPrinter.print(query.optimised())) + "\n"
                + section("Physical Plan", query, physical.toString());
    }

    private static String firedRules(PlannedQuery query) {
        List<String> rules = Optimizer.firedRules(query.analysed());
        return "== Optimizer Rules ==\n" + (rules.isEmpty() ? "None changed the plan." : String.join(", ", rules))
                + "\n";
    }

    private static String section(String title, PlannedQuery query, String tree) {
        return "== " + title + " ==\n"
                + (query.consumer().isEmpty() ? tree.indent(0) : query.consumer() + "\n" + tree.indent(2));
    }

    private static void print(PhysicalPlan node, int depth, StringBuilder text) {
        text.append("  ".repeat(depth)).append(node.describe()).append('\n');
        node.inputs().forEach(input -> print(input, depth + 1, text));
    }
}
