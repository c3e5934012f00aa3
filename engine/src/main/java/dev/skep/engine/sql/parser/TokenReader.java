package dev.skep.engine.sql.parser;

import static dev.skep.engine.sql.grammar.SqlParser.CAST;
import static dev.skep.engine.sql.grammar.SqlParser.SELECT;
import static dev.skep.engine.sql.grammar.SqlParser.TRY_CAST;

import dev.skep.engine.sql.grammar.SqlLexer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.Vocabulary;

/**
 * The lexer, with what its grammar leaves out: keywords and nested comments. It never fails; a comment that is not
 * closed comes out as a {@code COMMENT_START} token.
 */
final class TokenReader extends SqlLexer {
    private static final Map<String, Integer> KEYWORDS = keywords();

    private int previousType;
    private int previousStop = -1;
    private boolean afterHint;

    TokenReader(String sql) {
        super(CharStreams.fromString(sql));
    }

    static Set<String> keywordNames() {
        return Set.copyOf(KEYWORDS.keySet());
    }

    private static Map<String, Integer> keywords() {
        Vocabulary vocabulary = dev.skep.engine.sql.grammar.SqlParser.VOCABULARY;
        Map<String, Integer> keywords = new HashMap<>();
        for (int type = UNRECOGNIZED + 1; type <= vocabulary.getMaxTokenType(); type++) {
            keywords.put(vocabulary.getSymbolicName(type), type);
        }
        return keywords;
    }

    @Override
    public Token nextToken() {
        CommonToken token = (CommonToken) super.nextToken();
        while (opensComment(token) && skipComment()) {
            token = (CommonToken) super.nextToken();
        }
        if (token.getType() == WORD) {
            int type = KEYWORDS.getOrDefault(token.getText().toUpperCase(Locale.ROOT), WORD);
            token.setType((type == CAST || type == TRY_CAST) && !parenthesisFollows() ? WORD : type);
        } else if (token.getType() == NUMBER && isStartOfField(token)) {
            _input.seek(token.getStartIndex() + 1);
            setCharPositionInLine(token.getCharPositionInLine() + 1);
            token.setStopIndex(token.getStartIndex());
            token.setType(getTokenType("'.'"));
        }
        afterHint = token.getType() == HINT_START || (afterHint && token.getType() != SELECT);
        previousType = token.getType();
        previousStop = token.getStopIndex();
        return token;
    }

    /** A hint stands after SELECT or after another hint; elsewhere it is a comment. */
    private boolean opensComment(Token token) {
        return token.getType() == COMMENT_START
                || (token.getType() == HINT_START
                        && previousType != SELECT
                        && !(afterHint && previousType == getTokenType("'/'")));
    }

    /** In {@code t.1st} the dot and the digit are no number. */
    private boolean isStartOfField(Token token) {
        return previousStop + 1 == token.getStartIndex()
                && (previousType == WORD || previousType == QUOTED)
                && token.getText().startsWith(".");
    }

    private boolean parenthesisFollows() {
        int ahead = 1;
        while (Character.isWhitespace(_input.LA(ahead))) {
            ahead++;
        }
        return _input.LA(ahead) == '(';
    }

    private boolean skipComment() {
        int depth = 1;
        while (depth > 0 && _input.LA(1) != EOF) {
            boolean opens = _input.LA(1) == '/' && _input.LA(2) == '*' && _input.LA(3) != '+';
            if (opens || (_input.LA(1) == '*' && _input.LA(2) == '/')) {
                depth += opens ? 1 : -1;
                getInterpreter().consume(_input);
            }
            getInterpreter().consume(_input);
        }
        return depth == 0;
    }
}
