package dev.skep.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.examples.BatchLoader.Event;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadersTest {
    private static final LocalDate DAY = LocalDate.of(2025, 5, 1);

    @TempDir
    private Path directory;

    @Test
    void loadsFromSeveralThreadsAndDropsAFailedLoad() throws Exception {
        List<Event> events = LongStream.range(0, 15_000)
                .mapToObj(id -> new Event(id, "click", DAY.plusDays(id % 2)))
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(3);
        try (BatchLoader loader = new BatchLoader(url())) {
            Callable<Boolean> load = () -> {
                loader.load(events);
                return true;
            };
            for (Future<Boolean> done : threads.invokeAll(Collections.nCopies(3, load))) {
                done.get();
            }
            List<Event> broken =
                    Stream.concat(events.stream(), Stream.of((Event) null)).toList();
            assertThatThrownBy(() -> loader.load(broken)).isInstanceOf(NullPointerException.class);
        } finally {
            threads.shutdown();
        }

        assertThat(rows("SELECT count(*), count(DISTINCT input_file_name()) FROM events"))
                .containsExactly("45000 6");
    }

    @Test
    void reloadsOneDayAndKeepsItIfTheExportIsBad() throws Exception {
        Path export = directory.resolve("orders.csv");
        NightlyReload.reload(url(), DAY.minusDays(1), Files.writeString(export, "Order ID,Amount\n1,9.50\n"));
        NightlyReload.reload(url(), DAY, Files.writeString(export, "Order ID,Amount\n2,1\n"));

        assertThat(NightlyReload.reload(url(), DAY, Files.writeString(export, "Amount;Order ID\n3.25;2\n4;3\n")))
                .isEqualTo(2);
        assertThatThrownBy(
                        () -> NightlyReload.reload(url(), DAY, Files.writeString(export, "Order ID,Amount\n4,free\n")))
                .hasMessageContaining("free");

        assertThat(rows("SELECT * FROM orders ORDER BY order_id"))
                .containsExactly("1 9.50 2025-04-30", "2 3.25 2025-05-01", "3 4.00 2025-05-01");
    }

    private String url() {
        return "jdbc:skep:" + directory.resolve("warehouse");
    }

    private List<String> rows(String query) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url())) {
            return Rows.of(connection, query);
        }
    }
}
