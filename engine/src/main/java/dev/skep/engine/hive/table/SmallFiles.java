package dev.skep.engine.hive.table;

import dev.skep.connector.Filter;
import dev.skep.connector.Scan;
import dev.skep.connector.ScanRequest;
import dev.skep.engine.hive.TableFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Files of one partition, and one bucket, that together make one file of at most the target size. */
record SmallFiles(String partition, List<TableFile> files) {
    private static final Pattern BUCKET_IN_NAME = Pattern.compile("_(\\d{5,6})\\.c\\d{3}[^/]*$");

    /** A file is small below half the target, so that any two fit together and a merged file is soon left alone. */
    static List<SmallFiles> in(HiveTable table, List<Filter> partitions, long targetBytes) {
        List<SmallFiles> groups = new ArrayList<>();
        table.files(partitions)
                .forEach((partition, all) -> byBucket(all).forEach(files -> {
                    long room = 0;
                    for (TableFile file : files) {
                        if (file.length() < targetBytes / 2) {
                            if (file.length() >= room) {
                                groups.add(new SmallFiles(partition, new ArrayList<>()));
                                room = targetBytes;
                            }
                            groups.get(groups.size() - 1).files.add(file);
                            room -= file.length();
                        }
                    }
                }));
        return groups.stream().filter(group -> group.files.size() > 1).toList();
    }

    private static Collection<List<TableFile>> byBucket(List<TableFile> files) {
        return files.stream()
                .collect(Collectors.groupingBy(
                        file -> {
                            Matcher bucket = BUCKET_IN_NAME.matcher(file.location());
                            return bucket.find() ? bucket.group(1) : "";
                        },
                        TreeMap::new,
                        Collectors.toList()))
                .values();
    }

    Scan scan(HiveTable table, ScanRequest request) {
        return table.scan(Map.of(partition, files), request, UnaryOperator.identity(), false);
    }
}
