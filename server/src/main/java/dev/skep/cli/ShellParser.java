package dev.skep.cli;

import dev.skep.engine.sql.parser.ScriptText;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.impl.DefaultParser;

/** Tells JLine where SQL's words end, and that a statement goes on until its semicolon. */
final class ShellParser extends DefaultParser {
    ShellParser() {
        setQuoteChars(new char[0]);
        setEscapeChars(new char[0]);
    }

    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
        if (context == ParseContext.ACCEPT_LINE && !Shell.isCommand(line) && !ScriptText.isComplete(line)) {
            throw new EOFError(-1, cursor, "The statement has no semicolon yet.");
        }
        return super.parse(line, cursor, context);
    }

    @Override
    public boolean isDelimiterChar(CharSequence buffer, int position) {
        char character = buffer.charAt(position);
        return !Character.isLetterOrDigit(character) && "_.`".indexOf(character) < 0;
    }
}
