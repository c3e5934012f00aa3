package dev.skep.engine.catalog.metastore;

import dev.skep.connector.DataType;
import dev.skep.engine.vector.Layout;
import java.util.regex.Pattern;

/** Tells which types Hive's own columns can have. Hive puts no quotes around the name of a struct's field. */
final class HiveTypes {
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\w$]+");

    private HiveTypes() {}

    static boolean hiveHas(DataType type) {
        return switch (type.kind()) {
            case VOID, TIMESTAMP_NTZ, YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL, CALENDAR_INTERVAL -> false;
            case STRUCT ->
                ((DataType.StructType) type)
                        .fields().stream()
                                .allMatch(field ->
                                        PLAIN_NAME.matcher(field.name()).matches() && hiveHas(field.type()));
            default -> Layout.childTypes(type).stream().allMatch(HiveTypes::hiveHas);
        };
    }
}
