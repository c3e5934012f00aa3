package dev.skep.engine.function;

import dev.skep.engine.error.Condition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Related functions by name, filled once as the class that defines them is loaded. */
public final class Family<T> {
    record Definition<T>(FunctionDoc doc, Function<Invocation, T> binder) {
        T bind(List<Argument> arguments, FunctionContext context) {
            if (!doc.accepts(arguments.size())) {
                throw Condition.WRONG_NUM_ARGS.subclassError(
                        "WITHOUT_SUGGESTION",
                        "The function `" + doc.name() + "` cannot take " + arguments.size() + " arguments. Call it as "
                                + doc.usage() + ".");
            }
            return binder.apply(new Invocation(doc.name(), arguments, context));
        }
    }

    private final String title;
    private final Map<String, Definition<T>> definitions = new HashMap<>();

    public Family(String title) {
        this.title = title;
    }

    /** Defines a function under each of some names, which spaces separate. */
    public Family<T> define(String names, String parameters, String summary, Function<Invocation, T> binder) {
        for (String name : names.split(" ", -1)) {
            definitions.put(name, new Definition<>(new FunctionDoc(title, name, parameters, summary), binder));
        }
        return this;
    }

    @Nullable
    Definition<T> find(String name) {
        return definitions.get(name);
    }

    Stream<FunctionDoc> docs() {
        return definitions.values().stream().map(Definition::doc);
    }
}
