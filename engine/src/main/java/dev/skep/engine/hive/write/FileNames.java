package dev.skep.engine.hive.write;

/**
 * Names one job's files as Spark does.
 *
 * @param hiveBuckets whether a name also starts with its bucket, where Hive and Trino look for it
 */
record FileNames(String job, String extension, boolean hiveBuckets) {
    /** The path below the table's location of a task's file with this number in its group. */
    String path(FileGroup group, int task, int number) {
        String name = "part-" + padded(task, 5) + "-" + job;
        if (group.bucket() == FileGroup.NO_BUCKET) {
            name += "-";
        } else {
            String bucket = padded(group.bucket(), 5);
            name = (hiveBuckets ? bucket + "_0_" : "") + name + "_" + bucket + ".";
        }
        name += "c" + padded(number, 3) + extension;
        return group.partition().isEmpty() ? name : group.partition() + "/" + name;
    }

    static String padded(int number, int digits) {
        String text = Integer.toString(number);
        return "0".repeat(Math.max(0, digits - text.length())) + text;
    }
}
