package dev.skep.engine.sql.parser;

import static dev.skep.engine.sql.grammar.SqlParser.FALSE;
import static dev.skep.engine.sql.grammar.SqlParser.INTEGER;
import static dev.skep.engine.sql.grammar.SqlParser.NULL;
import static dev.skep.engine.sql.grammar.SqlParser.NUMBER;
import static dev.skep.engine.sql.grammar.SqlParser.STRING;
import static dev.skep.engine.sql.grammar.SqlParser.TIMESTAMP;
import static dev.skep.engine.sql.grammar.SqlParser.TRUE;
import static dev.skep.engine.sql.grammar.SqlParser.WORD;

import dev.skep.connector.DataType;
import dev.skep.engine.sql.Expr;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * Reads the inner rows of a VALUES list straight from the tokens, for as long as they hold only plain literals. That
 * spares the prediction and the parse tree that the grammar spends on each cell.
 */
final class LiteralRows {
    private final TokenBuffer tokens;
    private int ahead;

    LiteralRows(TokenBuffer tokens) {
        this.tokens = tokens;
    }

    /** Starts just after a row, and stops just after one. */
    void readInto(List<List<Expr>> rows) {
        for (List<Expr> row = nextRow(); row != null; row = nextRow()) {
            rows.add(row);
            Token first = tokens.LT(1);
            Token last = tokens.LT(ahead - 1);
            tokens.seek(last.getTokenIndex() + 1);
            tokens.forget(first, last);
        }
    }

    private @Nullable List<Expr> nextRow() {
        ahead = 1;
        if (!skip(",") || !skip("(")) {
            return null;
        }
        List<Expr> cells = new ArrayList<>();
        do {
            Expr cell = cell();
            if (cell == null) {
                return null;
            }
            cells.add(cell);
        } while (skip(","));
        // Only a comma shows that the parentheses were the whole row.
        return skip(")") && isAt(",") ? List.copyOf(cells) : null;
    }

    private @Nullable Expr cell() {
        boolean negative = skip("-");
        Token token = tokens.LT(ahead++);
        if (token.getType() == INTEGER || token.getType() == NUMBER) {
            return Constants.number(token, negative);
        }
        return negative
                ? null
                : switch (token.getType()) {
                    case STRING -> new Expr.Constant(DataType.STRING, Constants.unescape(token.getText()));
                    case NULL -> Constants.NULL;
                    case TRUE -> Constants.TRUE;
                    case FALSE -> Constants.FALSE;
                    case WORD, TIMESTAMP ->
                        tokens.LA(ahead) == STRING ? Constants.typed(token, tokens.LT(ahead++)) : null;
                    default -> null;
                };
    }

    private boolean skip(String symbol) {
        boolean found = isAt(symbol);
        ahead += found ? 1 : 0;
        return found;
    }

    private boolean isAt(String symbol) {
        String quoted = TokenReader.VOCABULARY.getLiteralName(tokens.LA(ahead));
        return quoted != null && quoted.length() == symbol.length() + 2 && quoted.startsWith(symbol, 1);
    }
}
