package dev.skep.engine.sql.parser;

import dev.skep.engine.sql.Name;
import dev.skep.engine.sql.grammar.SqlParser.CreateTableContext;
import dev.skep.engine.sql.grammar.SqlParser.DataStatementContext;
import dev.skep.engine.sql.grammar.SqlParser.InsertBranchContext;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * Writes an INSERT or a CREATE TABLE AS again for another engine, as an INSERT with another target. Comments are left
 * out and strings are quoted anew, so that both engines cut the text into the same tokens.
 *
 * @param string gives the SQL for a string's value
 * @param marker gives the SQL for the parameter at an index
 */
public record InsertText(String sql, UnaryOperator<String> string, IntFunction<String> marker) {
    private static final String USERS = "(?i)current_user|session_user";

    /** The branch of the statement that writes {@code table}, with {@code clause} for its INSERT clause. */
    public String retargeted(Name table, String clause) {
        ParserRuleContext statement = SqlParser.tree(sql);
        while (!(statement instanceof DataStatementContext || statement instanceof CreateTableContext)) {
            // Past EXPLAIN.
            statement = (ParserRuleContext) statement.getChild(statement.getChildCount() - 1);
        }
        if (statement instanceof CreateTableContext create) {
            return clause + " " + text(create.query());
        }
        DataStatementContext data = (DataStatementContext) statement;
        if (data.insertTarget() != null) {
            return text(data.ctes()) + clause + " " + text(data.query());
        }
        InsertBranchContext branch = data.insertBranch().stream()
                .filter(each -> each.insertTarget().name() != null
                        && Syntax.position(each.insertTarget().name().start).equals(table.position()))
                .findFirst()
                .orElseThrow();
        return text(data.ctes())
                + text(data.fromClause())
                + clause
                + " "
                + text(branch.selectClause().start, branch.stop);
    }

    /** A function in the text whose value tells who or what runs it, if there is one. */
    public static Optional<String> functionOfTheEngine(String sql) {
        TokenReader reader = new TokenReader(sql);
        String before = "";
        for (Token token = reader.nextToken(); token.getType() != Token.EOF; token = reader.nextToken()) {
            if (before.matches("(?i)user|version") && token.getText().equals("(")) {
                return Optional.of(before);
            }
            before = token.getText();
            if (before.matches(USERS)) {
                return Optional.of(before);
            }
        }
        return Optional.empty();
    }

    private String text(@Nullable ParserRuleContext part) {
        return part == null ? "" : text(part.start, part.stop) + " ";
    }

    private String text(Token first, Token last) {
        StringBuilder text = new StringBuilder();
        TokenReader reader = new TokenReader(sql);
        int markerType = reader.getTokenType("'?'");
        int markers = 0;
        int next = first.getStartIndex();
        for (Token token = reader.nextToken();
                token.getType() != Token.EOF && token.getStartIndex() <= last.getStartIndex();
                token = reader.nextToken()) {
            if (token.getStartIndex() >= first.getStartIndex()) {
                text.append(token.getStartIndex() > next ? " " : "");
                if (token.getType() == markerType) {
                    text.append(' ').append(marker.apply(markers)).append(' ');
                } else if (token.getType() == TokenReader.STRING) {
                    text.append(string.apply(Constants.unescape(token.getText())))
                            .append(' ');
                } else {
                    text.append(token.getText());
                }
                next = token.getStopIndex() + 1;
            }
            markers += token.getType() == markerType ? 1 : 0;
        }
        return text.toString();
    }
}
