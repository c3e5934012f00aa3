package dev.skep.engine.command.spark;

import dev.skep.engine.catalog.Catalog;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableName;
import dev.skep.engine.commit.Tables;
import dev.skep.engine.config.SessionSettings;
import dev.skep.engine.error.SkepException;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.slf4j.LoggerFactory;

/**
 * A copy of a table's definition, in the metastore for one statement, whose location is a directory in staging. By inserting into
 * it, Spark applies the table's types, defaults, format, partitions and buckets, and touches none of its files.
 */
final class ScratchTable implements AutoCloseable {
    private static final String PREFIX = "skep_staging_";
    private static final Pattern NAME = Pattern.compile(PREFIX + "[0-9a-f]{32}");

    /** The properties that Skep takes as options of a format. */
    private static final Pattern FORMAT_PROPERTY = Pattern.compile("(?i)(?!external$|transactional$|transient_)[a-z]+"
            + "|parquet\\.(compression|block\\.size)|orc\\.(compress|stripe|bloom|row|dictionary|create)[\\w.]*"
            + "|serialization\\.(format|null\\.format|encoding|escape\\.crlf)|\\w+\\.delim");

    private final Catalog catalog;
    private final TableDefinition table;

    /** The directory exists, and outlives this. */
    ScratchTable(TableDefinition target, Map<String, String> writeOptions, Path directory, Tables tables) {
        catalog = tables.catalog();
        String database = target.name().database();
        TableName name =
                new TableName(database, PREFIX + UUID.randomUUID().toString().replace("-", ""));
        table = target.copyAs(name, tables.warehouse().toLocation(directory), true)
                .withFormat(target.provider(), options(target, writeOptions))
                .withProperties(Map.of(), "Where Spark stages rows for " + target.name());
        dropOrphans(database, tables);
        catalog.putTable(table, null);
    }

    /** For tidying up, which must not hide the statement's own outcome. */
    static void quietly(Runnable step) {
        try {
            step.run();
        } catch (SkepException e) {
            LoggerFactory.getLogger(ScratchTable.class).warn("Could not tidy up after Spark", e);
        }
    }

    TableDefinition table() {
        return table;
    }

    @Override
    public void close() {
        quietly(() -> catalog.dropTable(table.id()));
    }

    private static Map<String, String> options(TableDefinition target, Map<String, String> writeOptions) {
        Map<String, String> properties = new HashMap<>(target.properties());
        properties.keySet().removeIf(FORMAT_PROPERTY.asMatchPredicate().negate());
        Map<String, String> options = SessionSettings.ignoringCase(
                target.withProperties(properties, null).formatOptions(), writeOptions);
        Stream.of("path", "paths", "basePath", "pathGlobFilter", "modifiedBefore", "modifiedAfter")
                .forEach(options::remove);
        target.format()
                .orElseThrow()
                .adjustSparkOptions(options, target.columns().stream().anyMatch(column -> column.missingSql() != null));
        return options;
    }

    /** A dead writer's table has no directory once its staging has been swept. */
    private void dropOrphans(String database, Tables tables) {
        for (String name : catalog.tableNames(database)) {
            if (NAME.matcher(name).matches()) {
                quietly(() -> catalog.table(new TableName(database, name))
                        .filter(found -> found.external()
                                && !tables.storage().exists(tables.warehouse().toPath(found.location())))
                        .ifPresent(orphan -> catalog.dropTable(orphan.id())));
            }
        }
    }
}
