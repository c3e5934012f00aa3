package dev.skep.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.server.WarehouseServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What one client can see of another, and what it leaves behind. */
class ServerClientsTest extends ServerCase {
    @Test
    void aUserSeesOnlyTheirOwnStatements() throws Exception {
        String url = serve(withUsers()).url();
        Database ann = connect(url + ";user=ann;password=ann's word");
        ann.run("SELECT 'ended by ann'");
        ResultSet open = ann.connection.createStatement().executeQuery("SELECT 'left by ann' FROM range(100000000)");
        assertThat(open.next()).isTrue();
        connect(url + ";user=bob;password=bobs").run("SELECT 'run by bob'");

        assertThat(page(url + "/", "ann:ann's word"))
                .contains("ended by ann", "left by ann")
                .doesNotContain("bob");
        assertThat(page(url + "/", "bob:bobs")).contains("run by bob").doesNotContain("by ann");
        for (int id = 1; id <= 2; id++) {
            assertThat(page(url + "/statement?id=" + id, "ann:ann's word")).contains("by ann");
            assertThat(page(url + "/statement?id=" + id, "bob:bobs")).isEqualTo("404");
        }
    }

    @Test
    void aQueryStopsWhenItsClientHasGone() throws Exception {
        String url = serve(options()).url();
        LossyProxy network = closing(new LossyProxy(url));
        for (Database dying : clients(network.url())) {
            Future<?> unused = background.submit(() -> dying.run(ENDLESS));
        }
        await(() -> network.chunked() == 3);
        network.close();
        await(() -> page(url + "/metrics", "").contains("skep_statements_total{outcome=\"cancelled\"} 3"));
        assertThat(page(url + "/", "")).contains("its client has gone");
    }

    @Test
    void anAnswerThatFollowsFillerIsRead() throws Exception {
        WarehouseServer server = serve(9, 9, Duration.ofMinutes(1), Duration.ZERO);
        LossyProxy network = closing(new LossyProxy(server.url()));
        List<Future<?>> queries = new ArrayList<>();
        for (Database client : clients(network.url())) {
            queries.add(background.submit(() -> client.run(ENDLESS)));
        }
        await(() -> network.chunked() == queries.size());
        server.close();
        for (Future<?> query : queries) {
            assertThatThrownBy(query::get).hasStackTraceContaining("The server is stopping");
        }
    }

    /** Avatica's do not close quietly once their server is out of reach. */
    private List<Database> clients(String url) throws SQLException {
        String stock = "jdbc:avatica:remote:url=" + url + ";serialization=";
        return List.of(
                connect(url),
                new Database(DriverManager.getConnection(stock + "json")),
                new Database(DriverManager.getConnection(stock + "protobuf")));
    }

    private static String page(String url, String login) {
        try {
            HttpURLConnection http = (HttpURLConnection) URI.create(url).toURL().openConnection();
            http.setRequestProperty(
                    "Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
            return http.getResponseCode() == 200
                    ? new String(http.getInputStream().readAllBytes(), UTF_8)
                    : "" + http.getResponseCode();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
