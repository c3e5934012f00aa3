package dev.skep.engine.function;

/**
 * What SHOW FUNCTIONS, DESCRIBE FUNCTION and the docs say of a function.
 *
 * @param parameters such as {@code str, pos[, len]} or {@code [expr, ...]}; binding checks calls against it
 */
public record FunctionDoc(String family, String name, String parameters, String summary) {
    public String usage() {
        return name + "(" + parameters + ")";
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
