package dev.skep.engine.sql.parser;

import dev.skep.engine.sql.Name;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;

/** What can be known of SQL, and done to it, without parsing it. */
public final class ScriptText {
    private ScriptText() {}

    /** Whether it holds no statement, or ends in a semicolon, with no quote or comment left open. */
    public static boolean isComplete(String text) {
        TokenReader reader = new TokenReader(text);
        boolean complete = true;
        for (Token token = reader.nextToken(); token.getType() != Token.EOF; token = reader.nextToken()) {
            if (token.getType() == TokenReader.UNRECOGNIZED && "'\"`".contains(token.getText())) {
                return false;
            }
            complete = token.getType() == reader.getTokenType("';'");
        }
        return complete;
    }

    /**
     * Puts each double-quoted string between backquotes instead, as a name. A view or a default that is stored then
     * means the same in every session. The value of a SET is no SQL, and stays as it is.
     */
    public static String withDoubleQuotesAsNames(String sql) {
        TokenReader reader = new TokenReader(sql);
        Token token = reader.nextToken();
        if (token.getText().equalsIgnoreCase("SET")) {
            return sql;
        }
        StringBuilder changed = new StringBuilder();
        int copied = 0;
        for (; token.getType() != Token.EOF; token = reader.nextToken()) {
            String text = token.getText();
            if (token.getType() == TokenReader.STRING && text.startsWith("\"")) {
                changed.append(reader.getInputStream().getText(Interval.of(copied, token.getStartIndex() - 1)))
                        .append(Name.quote(text.substring(1, text.length() - 1).replace("\"\"", "\"")));
                copied = token.getStopIndex() + 1;
            }
        }
        return changed + reader.getInputStream().getText(Interval.of(copied, token.getStartIndex() - 1));
    }

    /** Whether the character at this index lies in a comment. */
    public static boolean isInComment(String sql, int index) {
        int position = sql.codePointCount(0, index);
        TokenReader reader = new TokenReader(sql);
        Token token = reader.nextToken();
        while (token.getType() != Token.EOF && token.getStopIndex() < position) {
            token = reader.nextToken();
        }
        return token.getStartIndex() > position;
    }

    public static Set<String> keywords() {
        return TokenReader.keywordNames();
    }
}
