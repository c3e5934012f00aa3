package dev.skep.engine.config;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Hides passwords and keys in what Skep shows: settings, options, URLs and the text of statements. */
public final class Secrets {
    private static final String HIDDEN = "*********(redacted)";
    /** A shorter one would be found in ordinary words. */
    private static final int SHORTEST_TO_SEEK = 4;

    private static final String WORDS =
            "(?:secret|password|passwd|pwd|token|credential|(?:access|private|api|account)[._-]?key)";
    private static final Pattern KEY = Pattern.compile("(?i)" + WORDS);
    private static final String QUOTED = "'(?:[^'\\\\]++|\\\\.|'')*+'?|\"(?:[^\"\\\\]++|\\\\.|\"\")*+\"?";

    /** A key and its value, as SET and OPTIONS write them. */
    private static final Pattern ASSIGNMENT = Pattern.compile(
            "(?is)(" + WORDS + "[\\w.-]{0,80}+['\"`]?+(?:\\s*+=\\s*+|\\s++(?=['\"])))(" + QUOTED + "|[^\\s;&'\",)]++)");

    private static final Pattern SET =
            Pattern.compile("(?is)^(\\s*+SET\\s++`?[\\w.-]*" + WORDS + "[\\w.-]*+`?\\s*+=).*");
    private static final Pattern USER_IN_URL =
            Pattern.compile("(://[^/\\s:@'\"]{0,200}+:|:(?:thin|oci):\\w++/)[^/\\s@'\"]{1,500}+@");

    /** Unlike {@code passwordEnv} or {@code tokenizer}, such a name says that its value is the secret itself. */
    private static final Pattern CREDENTIAL = Pattern.compile("(?i)" + WORDS + "s?\\d?$");

    private static final Pattern CREDENTIAL_IN_URL = Pattern.compile("(?i)" + WORDS + "s?\\d?\\s*=\\s*[^\\s;&)]");

    private Secrets() {}

    /** Whether an option surely holds a secret. */
    public static boolean isCredential(String key, String value) {
        return key.equalsIgnoreCase("url")
                ? CREDENTIAL_IN_URL.matcher(value).find()
                        || USER_IN_URL.matcher(value).find()
                : !value.isEmpty() && CREDENTIAL.matcher(key).find();
    }

    /** The value of a setting or an option, as it may be shown. */
    public static String shown(String key, String value) {
        return KEY.matcher(key).find() ? HIDDEN : hiddenIn(value);
    }

    /** Whether a text names anything that could be a secret. */
    public static boolean mayBeIn(String text) {
        return KEY.matcher(text).find();
    }

    /** For a text that may hold a secret in any of its string literals. */
    public static String literalsHiddenIn(String text) {
        return Pattern.compile(QUOTED, Pattern.DOTALL).matcher(text).replaceAll(HIDDEN);
    }

    /** As in Spark, an option named `url` is hidden too. */
    public static Map<String, String> shown(Map<String, String> options) {
        Map<String, String> shown = new LinkedHashMap<>();
        options.forEach((key, value) -> shown.put(key, key.equalsIgnoreCase("url") ? HIDDEN : shown(key, value)));
        return shown;
    }

    /** A message about a statement, less the statement's secrets, which it may quote with nothing to mark them. */
    public static String hiddenIn(String message, String sql) {
        String hidden = message;
        for (Matcher secret = ASSIGNMENT.matcher(sql); secret.find(); ) {
            String value = StringUtils.strip(secret.group(2), "'\"");
            hidden = value.length() < SHORTEST_TO_SEEK ? hidden : hidden.replace(value, HIDDEN);
        }
        return hiddenIn(hidden);
    }

    /** A statement, a URL or a message, less whatever looks like a secret. It errs on the side of hiding. */
    public static String hiddenIn(String text) {
        String withoutSetting = SET.matcher(text).replaceFirst("$1" + HIDDEN);
        if (!withoutSetting.equals(text)) {
            return withoutSetting;
        }
        return USER_IN_URL
                .matcher(ASSIGNMENT.matcher(text).replaceAll("$1" + HIDDEN))
                .replaceAll("$1" + HIDDEN + "@");
    }
}
