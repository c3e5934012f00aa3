package dev.skep.engine.catalog;

import dev.skep.engine.error.Condition;
import java.util.regex.Pattern;

/** The rule for names of databases and tables. They become directory names, so it admits no dot or slash. */
public final class CatalogNames {
    private static final int MAX_LENGTH = 128;
    private static final Pattern VALID = Pattern.compile("\\w{1," + MAX_LENGTH + "}");

    private CatalogNames() {}

    public static boolean isValid(String name) {
        return VALID.matcher(name).matches();
    }

    public static void check(String name) {
        if (!isValid(name)) {
            throw Condition.INVALID_SCHEMA_OR_RELATION_NAME.error("`" + name + "` is not a valid name for a table or a "
                    + "schema. Use up to " + MAX_LENGTH + " ASCII letters, digits and underscores.");
        }
    }
}
