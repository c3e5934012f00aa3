package dev.skep.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.connector.DataType;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.sql.parser.SqlParser;
import dev.skep.engine.vector.Batch;
import dev.skep.jdbc.remote.Call;
import dev.skep.jdbc.remote.MessageReader;
import dev.skep.jdbc.remote.MessageWriter;
import dev.skep.jdbc.remote.PackedRows;
import dev.skep.jdbc.remote.Reply;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.proto.Common.WireMessage;
import org.junit.jupiter.api.Test;

/** Requests that no driver would send. */
class ServerRequestsTest extends ServerCase {
    private static final String ANN = "ann:ann's word";
    private static final String BOB = "bob:bobs";

    private final HttpClient http = HttpClient.newHttpClient();
    private String url = "";

    @Test
    void aConnectionIsItsUsersAlone() throws Exception {
        url = serve(withUsers()).url();
        json(ANN, "{'request':'openConnection','connectionId':'c'}");
        assertThat(json(BOB, "{'request':'createStatement','connectionId':'c'}"))
                .contains("08003");
        assertThat(packed(BOB, Call.CANCEL, new MessageWriter()).failure()).hasMessageContaining("CONNECTION_CLOSED");
        json(BOB, "{'request':'closeConnection','connectionId':'c'}");
        packed(BOB, Call.CLOSE, new MessageWriter());
        assertThat(json(ANN, "{'request':'createStatement','connectionId':'c'}"))
                .contains("statementId");
    }

    @Test
    void badRequestsGetAnErrorAndNoClassIsLoaded() throws Exception {
        url = serve(options()).url();
        for (String body :
                List.of("", "null", "[1]", "{'request':'hunter2'}", "{'request':'commit'}", "[".repeat(5000))) {
            assertThat(json(ANN, body)).contains("08P01").doesNotContain("hunter2", "\\tat ");
        }
        json(ANN, "{'request':'openConnection','connectionId':'c'}");
        String number = json(ANN, "{'request':'prepare','connectionId':'c','sql':'SELECT 41 + 1'}")
                .replaceFirst("(?s).*?\"id\":(\\d+).*", "$1");
        // Had the server looked for this class, the request would have failed.
        assertThat(json(
                        ANN,
                        "{'request':'execute','parameterValues':[],'statementHandle':{'connectionId':'c','id':" + number
                                + ",'signature':{'cursorFactory':{'style':'RECORD','clazz':'no.such.Class'}}}}"))
                .contains("[[42]]");
        assertThat(json(ANN, "{'request':'fetch','connectionId':'c','offset':7,'statementId':" + number + "}"))
                .contains("24000");
        assertThat(json(ANN, "{'request':'syncResults','connectionId':'c','offset':0,'statementId':" + number + "}"))
                .contains("24000");
    }

    @Test
    void damagedRowsAreRefusedAsMalformed() {
        DataType type = SqlParser.parseDataType("struct<a: tinyint, b: array<string>, c: map<int, decimal(3, 1)>>");
        Object value = List.of((byte) 1, List.of("x", "yz"), Map.of(1, new BigDecimal("1.5")));
        MessageWriter out = new MessageWriter();
        PackedRows.write(
                out, new Batch(List.of(dev.skep.engine.vector.Vector.of(type, Arrays.asList(value, null))), 2));
        byte[] whole = out.finish().toByteArray();
        Random random = new Random(6);
        int refused = 0;
        for (int round = 0; round < 5000; round++) {
            byte[] damaged = whole.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            try {
                Batch batch = PackedRows.read(new MessageReader(com.google.protobuf.ByteString.copyFrom(damaged)));
                IntStream.range(0, batch.size()).forEach(batch::row);
            } catch (SkepException e) {
                assertThat(e.sqlState()).isEqualTo("08P01");
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(2500);
        MessageWriter tooLarge =
                new MessageWriter().name(DataType.Kind.TINYINT).flag(true).number(128);
        assertThatThrownBy(() -> PackedRows.readLiteral(new MessageReader(tooLarge.finish())))
                .hasMessageContaining("128");
    }

    private Reply packed(String login, Call call, MessageWriter arguments) throws Exception {
        byte[] request = new MessageWriter()
                .name(call)
                .text("c")
                .number(0)
                .number(0)
                .bytes(arguments.finish())
                .inEnvelope();
        return Reply.read(
                new MessageReader(WireMessage.parseFrom(post(login, request)).getWrappedMessage()));
    }

    private String json(String login, String body) throws Exception {
        return new String(post(login, body.replace('\'', '"').getBytes(UTF_8)), UTF_8);
    }

    private byte[] post(String login, byte[] body) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                .version(HttpClient.Version.HTTP_1_1)
                .header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)))
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        return http.send(request, HttpResponse.BodyHandlers.ofByteArray()).body();
    }
}
