package dev.skep.engine.function;

import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What was made of a text argument, such as a pattern, kept for as long as rows repeat the text. For one thread. */
public final class Compiled<T> {
    private final Function<String, T> compiler;
    private byte[] text = {};
    private @Nullable T result;

    public Compiled(Function<String, T> compiler) {
        this.compiler = compiler;
    }

    public T of(Row row, int argument) {
        byte[] data = row.data(argument);
        if (result == null || !Arrays.equals(text, 0, text.length, data, row.start(argument), row.end(argument))) {
            result = compiler.apply(row.getString(argument));
            text = Arrays.copyOfRange(data, row.start(argument), row.end(argument));
        }
        return result;
    }
}
