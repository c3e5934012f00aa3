package dev.skep.engine.format;

import dev.skep.engine.error.Condition;
import dev.skep.engine.error.Warnings;

/** Reports values of which a read gives fewer digits than their file has. A rewrite of such a file is refused. */
public record CutDigits(Warnings warnings, String column, String location) {
    public void report(String what, int count) {
        if (count > 0) {
            warnings.add(
                    Condition.MALFORMED_RECORDS,
                    "Column `" + column + "` of " + location + " holds " + what + ".",
                    count);
        }
    }

    /** For INT96 and ORC, whose timestamps no other type can read. */
    public void reportNanoseconds(int count) {
        report("nanoseconds, which are cut to the microseconds of a timestamp", count);
    }
}
