package dev.skep.engine.sql.parser;

import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.sql.Name;
import dev.skep.engine.sql.Position;
import dev.skep.engine.sql.grammar.SqlParser.IdentifierContext;
import dev.skep.engine.sql.grammar.SqlParser.IdentifiersContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/** Reads text and places off the parse tree, and words errors about them. */
final class Syntax {
    private Syntax() {}

    static Position position(Token token) {
        return new Position(token.getLine(), token.getCharPositionInLine() + 1);
    }

    static String source(ParserRuleContext context) {
        return source(context.start, context.stop);
    }

    static String source(Token first, Token last) {
        return first.getInputStream().getText(Interval.of(first.getStartIndex(), last.getStopIndex()));
    }

    static String identifier(ParserRuleContext context) {
        return unquote(context.start.getText());
    }

    static String unquote(String text) {
        return text.length() > 1 && text.startsWith("`") && text.endsWith("`")
                ? text.substring(1, text.length() - 1).replace("``", "`")
                : text;
    }

    static List<String> identifiers(@Nullable IdentifiersContext context) {
        return context == null ? List.of() : each(context.identifier(), Syntax::identifier);
    }

    static List<String> columnNames(@Nullable IdentifierContext one, @Nullable IdentifiersContext many) {
        return one != null ? List.of(identifier(one)) : identifiers(many);
    }

    static Name simpleName(ParserRuleContext context) {
        return new Name(List.of(identifier(context)), position(context.start));
    }

    static String upper(Token token) {
        return token.getText().toUpperCase(Locale.ROOT);
    }

    /** Maps a list in few stack frames, since trees are built by recursion. */
    static <T, R> List<R> each(List<T> items, Function<T, R> mapping) {
        List<R> mapped = new ArrayList<>(items.size());
        for (T item : items) {
            mapped.add(mapping.apply(item));
        }
        return List.copyOf(mapped);
    }

    static SkepException error(Condition condition, Token where, String what) {
        return condition.error(what + " at " + position(where) + ".");
    }

    static SkepException unsupported(Token where, String feature) {
        return error(Condition.UNSUPPORTED_FEATURE, where, "Skep does not support " + feature + ", used");
    }
}
