package dev.skep.engine.error;

import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the known names nearest to an unknown one. */
public final class Suggestions {
    private static final int MOST = 5;
    private static final int LONGEST_COMPARED = 128;

    private Suggestions() {}

    /** A sentence to append to a message, with its leading space; empty if no name is known. */
    public static String didYouMean(String unknown, Collection<String> known) {
        if (known.isEmpty()) {
            return "";
        }
        String wanted = comparable(unknown);
        Map<String, Integer> distances = new HashMap<>();
        for (String name : known) {
            distances.put(name, LevenshteinDistance.getDefaultInstance().apply(wanted, comparable(name)));
        }
        return distances.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .limit(MOST)
                .map(entry -> "`" + entry.getKey() + "`")
                .collect(Collectors.joining(", ", " Did you mean one of these? [", "]."));
    }

    private static String comparable(String name) {
        return name.substring(0, Math.min(name.length(), LONGEST_COMPARED)).toLowerCase(Locale.ROOT);
    }
}
