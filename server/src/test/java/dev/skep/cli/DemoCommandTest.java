package dev.skep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoCommandTest {
    @Test
    void showsTheSameResultAndFilesWhenRunAgain(@TempDir Path temp) {
        for (int run = 0; run < 2; run++) {
            StringWriter out = new StringWriter();
            StringWriter err = new StringWriter();

            int status = Main.run(
                    new PrintWriter(out),
                    new PrintWriter(err),
                    "demo",
                    temp.resolve("shop's files").toString());

            assertThat(status).as(err.toString()).isZero();
            assertThat(out.toString()).containsPattern("2025-05-02 +harbour +14 +54.90");
            assertThat(out.toString().lines()).contains("  day=2025-05-03", "    shop=__HIVE_DEFAULT_PARTITION__");
            assertThat(out.toString().lines().filter(line -> line.endsWith(".parquet")))
                    .hasSize(6);
        }
    }
}
