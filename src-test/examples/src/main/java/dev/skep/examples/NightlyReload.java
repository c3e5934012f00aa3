package dev.skep.examples;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;

/** Replaces one day of a table with a CSV export: {@code NightlyReload URL DAY FILE}. It is safe to run again. */
public final class NightlyReload {
    private NightlyReload() {}

    public static void main(String[] arguments) throws SQLException {
        System.out.println(reload(arguments[0], LocalDate.parse(arguments[1]), Path.of(arguments[2])) + " rows");
    }

    /** Readers see the old day until the new one is whole. A file with a bad value leaves the old day. */
    public static long reload(String url, LocalDate day, Path export) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement();
                PreparedStatement overwrite = connection.prepareStatement(
                        "INSERT OVERWRITE orders PARTITION (day = ?) BY NAME SELECT * FROM read_files(?)")) {
            statement.execute(
                    "CREATE TABLE IF NOT EXISTS orders (order_id BIGINT, amount DECIMAL(12, 2)) PARTITIONED BY (day DATE) STORED AS PARQUET");
            overwrite.setObject(1, day);
            overwrite.setString(2, export.toString());
            return overwrite.executeLargeUpdate();
        }
    }
}
