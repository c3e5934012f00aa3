package dev.skep.engine.analysis.expression;

import dev.skep.connector.DataType.BoundedString;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.analysis.binding.Binder;
import dev.skep.engine.analysis.context.Analysis;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.expression.Expressions;
import java.util.ArrayList;
import java.util.List;

/** Spark compares a CHAR column with constants and other CHAR columns as if all were padded to the longest. */
public final class CharPadding {
    private CharPadding() {}

    public static List<Expression> align(Analysis analysis, List<Expression> operands) {
        int longest = operands.stream().mapToInt(analysis::charLength).max().orElse(-1);
        if (longest < 0
                || !operands.stream()
                        .allMatch(operand -> analysis.charLength(operand) >= 0 || isConstantText(operand))) {
            return operands;
        }
        for (Expression operand : operands) {
            if (isConstantText(operand) && Binder.valueOf(operand) instanceof String text) {
                longest = Math.max(longest, text.codePointCount(0, text.length()));
            }
        }
        List<Expression> padded = new ArrayList<>();
        for (Expression operand : operands) {
            padded.add(
                    analysis.charLength(operand) == longest
                            ? operand
                            : analysis.binder().cast(operand, new BoundedString(longest, true)));
        }
        return padded;
    }

    private static boolean isConstantText(Expression operand) {
        return (operand.type().kind() == Kind.STRING || operand.type().kind() == Kind.VOID)
                && Expressions.isConstant(operand);
    }
}
