package dev.skep.engine.command;

import dev.skep.engine.command.context.Command;
import dev.skep.engine.command.context.PlannedQuery;
import dev.skep.engine.exec.PhysicalPlan;
import dev.skep.engine.profile.StatementRecord;

/** A command's physical plans for the statement log, which takes only so much of them. */
final class PlanOutline {
    private static final int ENOUGH = 2 * StatementRecord.MOST_PLAN_CHARACTERS;

    private final StringBuilder text = new StringBuilder();

    private PlanOutline() {}

    static String of(Command command) {
        PlanOutline outline = new PlanOutline();
        for (PlannedQuery query : command.queries()) {
            boolean writes = !query.consumer().isEmpty();
            if (writes) {
                outline.addLine(query.consumer(), 0);
            }
            outline.add(query.physical(), writes ? 1 : 0);
        }
        return outline.text.toString();
    }

    private void add(PhysicalPlan node, int depth) {
        if (text.length() < ENOUGH) {
            addLine(node.describe(), depth);
            node.inputs().forEach(input -> add(input, depth + 1));
        }
    }

    private void addLine(String line, int depth) {
        if (text.length() < ENOUGH) {
            text.append("  ".repeat(depth))
                    .append(line, 0, Math.min(line.length(), ENOUGH))
                    .append('\n');
        }
    }
}
