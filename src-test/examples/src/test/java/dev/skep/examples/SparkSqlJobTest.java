package dev.skep.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

/** How to test a Spark SQL job with no Spark: a temporary warehouse, a few rows, the job's own SQL. */
class SparkSqlJobTest {
    private static final String JOB = """
            INSERT OVERWRITE top_products PARTITION (day)
            SELECT product, count(*) AS sold, to_date(placed) AS day
            FROM baskets LATERAL VIEW explode(products) AS product
            GROUP BY product, day
            QUALIFY rank() OVER (PARTITION BY day ORDER BY sold DESC) = 1""";

    @Test
    void findsEachDaysBestSeller() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:skep:temp:best-sellers;timeZone=UTC");
                Statement sql = connection.createStatement()) {
            sql.execute(
                    "CREATE TABLE top_products (product STRING, sold BIGINT) PARTITIONED BY (day DATE) STORED AS PARQUET");
            sql.execute("""
                    CREATE TABLE baskets AS SELECT * FROM VALUES
                        (TIMESTAMP '2025-05-01 09:00', array('tea', 'honey')),
                        (TIMESTAMP '2025-05-01 23:59', array('honey')),
                        (TIMESTAMP '2025-05-02 00:00', array('wax')) AS t (placed, products)""");

            sql.execute(JOB);

            assertThat(Rows.of(connection, "SELECT * FROM top_products ORDER BY day"))
                    .containsExactly("honey 2 2025-05-01", "wax 1 2025-05-02");
        }
    }
}
