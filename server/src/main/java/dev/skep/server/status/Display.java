package dev.skep.server.status;

import dev.skep.engine.profile.Progress;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Figures and users' text as people read them, on a page or in a terminal. */
public final class Display {
    /** Control characters, and the marks that reverse the text which follows. */
    private static final Pattern STEERING = Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069&&[^\\n\\t]]");

    private static final List<String> SIZE_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

    private Display() {}

    public static String harmless(String text) {
        return STEERING.matcher(text.replace("\r\n", "\n")).replaceAll("\uFFFD");
    }

    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** Such as "1 row" or "1,200 rows". */
    public static String count(long number, String noun) {
        return count(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public static String time(long nanos) {
        long seconds = nanos / 1_000_000_000;
        if (seconds >= 3600) {
            return seconds / 3600 + " h " + seconds / 60 % 60 + " min";
        } else if (seconds >= 60) {
            return seconds / 60 + " min " + seconds % 60 + " s";
        } else if (seconds >= 1) {
            return String.format(Locale.ROOT, "%.2f s", nanos / 1e9);
        }
        return String.format(Locale.ROOT, nanos < 10_000_000 ? "%.2f ms" : "%.0f ms", nanos / 1e6);
    }

    static String size(long bytes) {
        int unit = bytes <= 0 ? 0 : (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(
                Locale.ROOT, unit == 0 ? "%.0f %s" : "%.1f %s", bytes / Math.pow(1024, unit), SIZE_UNITS.get(unit));
    }

    /** Such as "write tasks, 1,200 rows, 3 of 8 tasks". */
    public static String progress(Progress progress) {
        return progress.phase().label()
                + (progress.rows() == 0 ? "" : ", " + count(progress.rows(), "row"))
                + (progress.tasks() == 0 ? "" : ", " + progress.tasksDone() + " of " + count(progress.tasks(), "task"));
    }
}
