package dev.skep.engine.sql.parser;

import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import org.antlr.v4.runtime.Token;

/** Bounds the height of the tree being built, so that later phases may recurse over it. */
final class Nesting {
    private int depth;

    void enter(Token where, int levels) {
        depth += levels;
        if (depth > SqlParser.MAX_DEPTH) {
            throw tooDeep(where);
        }
    }

    void leave(int levels) {
        depth -= levels;
    }

    static SkepException tooDeep(Token where) {
        return Syntax.error(
                Condition.STATEMENT_TOO_COMPLEX,
                where,
                "The statement is nested more than " + SqlParser.MAX_DEPTH + " levels deep");
    }
}
