package dev.skep.engine.hive.read;

import dev.skep.connector.Field;
import dev.skep.connector.capability.Statistics;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.format.FileFormat;
import dev.skep.engine.storage.InputFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Estimates a table's statistics from a few of its partitions and a few of their files. */
public final class FileSample {
    private static final int MOST = 12;

    private FileSample() {}

    public static Statistics estimate(
            FileFormat format,
            List<Field> columns,
            List<String> partitions,
            Function<List<String>, List<InputFile>> filesIn) {
        List<String> chosen = spread(partitions);
        List<InputFile> files =
                filesIn.apply(chosen).stream().filter(file -> file.length() > 0).toList();
        double rows = 0;
        double bytes = 0;
        Map<String, Statistics.Range> ranges = new HashMap<>();
        for (InputFile file : spread(files)) {
            Statistics statistics;
            try {
                statistics = format.statistics(file, columns);
            } catch (SkepException e) {
                // The query may prune this file; if it does not, its scan reports the fault.
                continue;
            }
            rows += statistics.rows();
            bytes += file.length();
            statistics.ranges().forEach((column, range) -> ranges.merge(column, range, Statistics.Range::span));
        }
        double listedBytes = files.stream().mapToDouble(InputFile::length).sum();
        return new Statistics(
                bytes == 0 ? 0 : (long) (rows * listedBytes / bytes * partitions.size() / chosen.size()), ranges);
    }

    /** Evenly spaced items, the first and the last among them. */
    private static <T> List<T> spread(List<T> items) {
        return items.size() <= MOST
                ? items
                : LongStream.range(0, MOST)
                        .mapToObj(i -> items.get((int) (i * (items.size() - 1) / (MOST - 1))))
                        .toList();
    }
}
