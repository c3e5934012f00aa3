package dev.skep.engine.function;

import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import java.util.List;

/**
 * A function's signature and its text, which DESCRIBE FUNCTION and the manual show.
 *
 * @param parameters such as {@code str, pos[, len]} or {@code [expr, ...]}; binding checks calls against it
 * @param example a query that calls the function, without its SELECT
 * @param result the example's rows, with a comma between columns and a semicolon between rows, or else its error
 * @param shownName how the function is spelled in the name of a column that has no alias
 * @param shownDefaults what that name shows for the last parameters, where a call leaves them out
 */
public record FunctionDoc(
        String name,
        String parameters,
        String summary,
        String example,
        String result,
        String shownName,
        List<String> shownDefaults) {

    /** @param name in lower case; a database's function has the database's name and a dot before its own */
    public static FunctionDoc doc(String name, String parameters, String summary, String example, String result) {
        return new FunctionDoc(name, parameters, summary, example, result, name, List.of());
    }

    /** For a function that is not built in, and so may have no example. */
    public static FunctionDoc doc(String name, String parameters, String summary) {
        return doc(name, parameters, summary, "", "");
    }

    public FunctionDoc shownAs(String spelling) {
        return new FunctionDoc(name, parameters, summary, example, result, spelling, shownDefaults);
    }

    public FunctionDoc shownWith(String... defaults) {
        return new FunctionDoc(name, parameters, summary, example, result, shownName, List.of(defaults));
    }

    public String usage() {
        if (Character.isLetter(name.charAt(0))) {
            return name + "(" + parameters + ")";
        }
        if (parameters.contains("...")) {
            return "a " + name + " b";
        }
        return parameters.contains(",") ? parameters.replace(",", " " + name) : name + parameters;
    }

    /** The defaults that follow so many arguments in a column's name. */
    public List<String> shownDefaultsAfter(int argumentCount) {
        int missing = count(parameters) - argumentCount;
        int defaults = shownDefaults.size();
        return missing > 0 && missing <= defaults ? shownDefaults.subList(defaults - missing, defaults) : List.of();
    }

    public SkepException wrongCount(int argumentCount) {
        return Condition.WRONG_NUM_ARGS.subclassError(
                "WITHOUT_SUGGESTION",
                "The function `" + name + "` cannot take " + argumentCount + " arguments. Call it as " + usage() + ".");
    }

    boolean accepts(int argumentCount) {
        int open = parameters.indexOf('[');
        String required = open < 0
                ? parameters
                : parameters.substring(0, open) + parameters.substring(parameters.lastIndexOf(']') + 1);
        return argumentCount >= count(required) && (parameters.contains("...") || argumentCount <= count(parameters));
    }

    private static int count(String list) {
        return list.isEmpty() ? 0 : 1 + list.length() - list.replace(",", "").length();
    }
}
