package dev.skep.jdbc.url;

import dev.skep.engine.config.SessionSettings;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.Suggestions;
import java.sql.DriverPropertyInfo;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A URL's warehouse, and its settings laid over those of the caller's properties. */
public record SkepUrl(String warehouse, Map<String, String> settings) {
    public static final String PREFIX = "jdbc:skep:";

    private static final String TEMPORARY = "temp:";
    private static final List<String> OPEN_PREFIXES = List.of(
            "skep.",
            "spark.sql.",
            "spark.hadoop.",
            "hive.",
            "hadoop.",
            "mapred.",
            "mapreduce.",
            "parquet.",
            "orc.",
            "textinputformat.");

    private static final Map<String, String> KEYS = new TreeMap<>(Map.ofEntries(
            Map.entry(
                    "metastore",
                    "A Hive Metastore to use as the catalog: thrift://host:port, or several with commas between"),
            Map.entry("spark", "A Spark Connect server to hand large INSERTs to: sc://host:port[/?name=value&...]"),
            Map.entry("user", "For a server with users. Embedded, the operating system's permissions apply"),
            Map.entry("password", "For a server with users"),
            Map.entry(
                    "truststore",
                    "For an https server: a PKCS #12 or JKS file of the certificates to trust; by default the JVM's"),
            Map.entry("truststorePassword", "The truststore's password"),
            Map.entry("timeZone", "The session's time zone; by default the JVM's"),
            Map.entry("database", "The database in which the session starts"),
            Map.entry("threads", "How many tasks run at once; by default one for each core"),
            Map.entry("memory", "The budget for buffers, such as 512m; by default 40% of the heap"),
            Map.entry("retain", "How long replaced files are kept for readers, RESTORE and UNDROP; by default 1h"),
            Map.entry("sync", "Whether a commit waits for the disk; by default true")));

    public static SkepUrl parse(String url, @Nullable Properties properties) {
        String[] parts = url.substring(PREFIX.length()).split(";", -1);
        Map<String, String> settings = SessionSettings.ignoringCase();
        if (properties != null) {
            // Tools pass properties of their own, so those that Skep does not know are let be.
            properties.stringPropertyNames().stream()
                    .filter(key -> isKnown(key) && !properties.getProperty(key).isEmpty())
                    .forEach(key -> settings.put(key, properties.getProperty(key)));
        }
        for (String part : Arrays.asList(parts).subList(1, parts.length)) {
            if (part.isBlank()) {
                continue;
            }
            String[] pair = part.split("=", 2);
            String key = pair[0].strip();
            if (!isKnown(key) || pair.length < 2) {
                throw Condition.INVALID_URL.error(
                        isKnown(key)
                                ? "The URL gives no value for " + key + ". Write " + key + "=value."
                                : "The URL has the unknown key '" + key + "'."
                                        + Suggestions.didYouMean(key, KEYS.keySet()));
            }
            settings.put(key, pair[1].strip());
        }

        if (parts[0].isBlank()) {
            throw Condition.INVALID_URL.error(
                    "The URL names no warehouse. Write jdbc:skep:/some/directory or jdbc:skep:temp:.");
        }
        boolean temporary = parts[0].startsWith(TEMPORARY);
        return new SkepUrl(
                temporary ? TemporaryWarehouses.named(parts[0].substring(TEMPORARY.length())) : parts[0], settings);
    }

    /** Whether what follows the prefix is a server's address. */
    public static boolean isRemote(String warehouse) {
        String lower = warehouse.toLowerCase(Locale.ROOT);
        return lower.startsWith("http:") || lower.startsWith("https:");
    }

    public static DriverPropertyInfo[] describeKeys(@Nullable Properties given) {
        return KEYS.entrySet().stream()
                .map(key -> {
                    DriverPropertyInfo info = new DriverPropertyInfo(
                            key.getKey(), given == null ? null : given.getProperty(key.getKey()));
                    info.description = key.getValue();
                    return info;
                })
                .toArray(DriverPropertyInfo[]::new);
    }

    public static boolean isKnown(String key) {
        return KEYS.keySet().stream().anyMatch(key::equalsIgnoreCase)
                || OPEN_PREFIXES.stream().anyMatch(key.toLowerCase(Locale.ROOT)::startsWith);
    }
}
