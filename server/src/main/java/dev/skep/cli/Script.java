package dev.skep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.error.Cancellation;
import dev.skep.engine.sql.parser.ScriptStatement;
import dev.skep.engine.sql.parser.SqlParser;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Statements from a file, from standard input or from {@code -e}. */
record Script(String name, String text) {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    /** How the engine names a place in a statement. */
    private static final Pattern POSITION = Pattern.compile("(?<=at |\\()line (\\d{1,9})(?=, column \\d)");

    static Script decode(String name, byte[] bytes) throws CharacterCodingException {
        String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        return new Script(name, text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text);
    }

    /** False if it stopped at a statement that failed. */
    boolean run(StatementRunner runner) {
        for (ScriptStatement statement : SqlParser.splitScript(text)) {
            try {
                StatementRunner.Count count = runner.run(statement.sql(), Cancellation.withoutTimeout(), () -> {});
                if (!count.returned() && count.rows() > 0) {
                    runner.report(count.rows() + (count.rows() == 1 ? " row" : " rows") + " affected");
                }
            } catch (StandardOutput.Failure e) {
                throw e;
            } catch (RuntimeException e) {
                runner.reportFailure(placed(Failures.describe(e), statement), e);
                return false;
            }
        }
        return true;
    }

    /** The engine counts lines from the statement's start, and the reader from the script's. */
    private String placed(String message, ScriptStatement statement) {
        Matcher position = POSITION.matcher(message);
        long within = position.find() ? Long.parseLong(position.group(1)) : 0;
        String start = "in the statement at line " + statement.line();
        if (within < 1 || within > statement.sql().lines().count()) {
            return "Error " + start + " of " + name + ": " + message;
        }
        long line = statement.line() + within - 1;
        return (within == 1 ? "Error " + start + " of " + name : "Error at line " + line + " of " + name + ", " + start)
                + ": " + position.replaceFirst("line " + line);
    }
}
