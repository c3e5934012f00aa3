package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A table for each change of columns that Skep allows, with a row from before it and one from after. */
final class AlteredTables {
    /** A name, a column's old value, its new type and a new value. */
    private static final List<List<String>> WIDENINGS = List.of(
            List.of("tiny_int", "-7Y", "INT", "70000"),
            List.of("int_big", "-7", "BIGINT", "5000000000"),
            List.of("int_double", "-7", "DOUBLE", "0.5"),
            List.of("int_decimal", "-7", "DECIMAL(12,2)", "0.25"),
            List.of("float_double", "1.5F", "DOUBLE", "0.1"),
            List.of("decimal_decimal", "-1.25", "DECIMAL(20,4)", "0.0001"),
            List.of("varchar_string", "CAST('ab' AS VARCHAR(2))", "STRING", "'longer'"));

    private AlteredTables() {}

    /** Returns their names. */
    static List<String> create(Database skep, String format) throws SQLException {
        List<String> tables = new ArrayList<>();
        for (List<String> change : WIDENINGS) {
            String table = change.get(0);
            skep.run("CREATE TABLE %s STORED AS %s AS SELECT %s AS c, 'old' AS s"
                    .formatted(table, format, change.get(1)));
            skep.run("ALTER TABLE %s ALTER COLUMN c TYPE %s".formatted(table, change.get(2)));
            skep.run("INSERT INTO %s SELECT %s, 'new'".formatted(table, change.get(3)));
            tables.add(table);
        }
        skep.run("CREATE TABLE reshaped STORED AS " + format + " AS SELECT 1 AS a, 2 AS b, 3 AS c");
        skep.run("ALTER TABLE reshaped ADD COLUMNS (d INT)");
        skep.run("INSERT INTO reshaped VALUES (4, 5, 6, 7)");
        for (String change : List.of("REPLACE COLUMNS (a INT, c INT, b INT, d INT)", "DROP COLUMN a")) {
            try {
                skep.run("ALTER TABLE reshaped " + change);
            } catch (SQLException e) {
                assertThat(e.getMessage()).contains("by position");
            }
        }
        tables.add("reshaped");
        return tables;
    }
}
