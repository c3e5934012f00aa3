package dev.skep.engine.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.config.Secrets;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/**
 * The passwords among connectors' options, each in a file that only its owner can read. A table's definition, and so
 * each copy of it in a log, holds only the file's name.
 */
public record StoredSecrets(Warehouse warehouse) {
    private static final String REFERENCE = "skep-secret:";
    private static final Pattern NAME = Pattern.compile(REFERENCE + "([0-9a-f-]{36})");
    private static final String WAY_OUT = "Leave it out of the options and the url: for a database, name an environment"
            + " variable with passwordEnv, or use a temporary view.";

    /** Whether an option's value is a secret itself, and not the name of one. */
    public static boolean isLiteral(String key, String value) {
        return Secrets.isCredential(key, value) && !NAME.matcher(value).matches();
    }

    /** For a catalog that other warehouses and programs read. */
    public static void refuseAny(Map<String, String> options) {
        options.forEach((key, value) -> {
            if (Secrets.isCredential(key, value) || NAME.matcher(value).matches()) {
                throw Condition.SECRET_NOT_KEPT.error("The option " + key
                        + " holds a secret, which all the metastore's users could read. " + WAY_OUT);
            }
        });
    }

    /** Stores the secrets, and returns the options with names in their place. */
    public Map<String, String> keep(Map<String, String> options) {
        Map<String, String> kept = new TreeMap<>(options);
        kept.replaceAll((key, value) -> isLiteral(key, value) ? store(key, value) : value);
        return kept;
    }

    /** The reverse of {@link #keep}, in place. */
    public void reveal(Map<String, String> options, String table) {
        options.replaceAll((key, value) -> {
            Matcher name = NAME.matcher(value);
            return name.matches() ? read(file(name.group(1)), key, table) : value;
        });
    }

    private String store(String key, String value) {
        String name = UUID.randomUUID().toString();
        try {
            warehouse.storage().makeDirectories(file(name).getParent());
            warehouse.storage().createPrivate(file(name), value.getBytes(UTF_8));
        } catch (SkepException e) {
            throw Condition.SECRET_NOT_KEPT.error(
                    "The option " + key + " holds a secret. " + e.detail() + " " + WAY_OUT, e);
        }
        return REFERENCE + name;
    }

    private String read(Path file, String key, String table) {
        String wayOut = "Only the user who gave the option " + key + " of " + table
                + " can read it. To share the table, create it again with passwordEnv.";
        byte[] content;
        try {
            content = warehouse.storage().readIfPresent(file);
        } catch (SkepException e) {
            throw Condition.INSUFFICIENT_PRIVILEGE.error(e.detail() + " " + wayOut, e);
        }
        if (content == null) {
            throw Condition.DAMAGED_WAREHOUSE.error("The file " + file + ", which held the option " + key + " of "
                    + table + ", is missing. Create the table again.");
        }
        return new String(content, UTF_8);
    }

    private Path file(String name) {
        return warehouse.state("secrets/" + name);
    }
}
