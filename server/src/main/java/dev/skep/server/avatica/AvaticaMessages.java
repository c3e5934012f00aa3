package dev.skep.server.avatica;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.skep.connector.ConnectorException;
import dev.skep.engine.error.Condition;
import dev.skep.server.http.Request;
import dev.skep.server.http.Response;
import dev.skep.server.session.ShownErrors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.avatica.AvaticaSeverity;
import org.apache.calcite.avatica.proto.Common.WireMessage;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.remote.JsonService;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.Service;

/**
 * Reads and writes Avatica's messages. A request's signature names a class, which Avatica would load; the server has no
 * use for the signature, and drops it first.
 */
final class AvaticaMessages {
    static final String PROTOBUF_TYPE = "application/x-google-protobuf";

    private static final String JSON_TYPE = "application/json";
    private static final int UNKNOWN_FIELD = 15;

    private AvaticaMessages() {}

    /** The filler is white space, or a field that the envelope does not have. */
    static void watch(Request request, AvaticaColumns format, Runnable onGone) {
        if (format == AvaticaColumns.JSON) {
            request.caller().watch(JSON_TYPE, new byte[] {' '}, onGone);
        } else {
            request.caller().watch(PROTOBUF_TYPE, new byte[] {UNKNOWN_FIELD << 3, 0}, onGone);
        }
    }

    static Service.Request read(byte[] body, AvaticaColumns format) {
        try {
            return Objects.requireNonNull(format == AvaticaColumns.JSON ? readJson(body) : readProtobuf(body));
        } catch (IOException | RuntimeException e) {
            // The parser's message would quote the request, which may hold a password.
            throw Condition.MALFORMED_MESSAGE.error("This is not a request of Avatica's protocol, in " + format + ".");
        }
    }

    static Response write(Service.Response response, AvaticaColumns format) {
        // The client reads errors only from a 500. On a 503 it would send the request again, without end.
        int status = response instanceof Service.ErrorResponse ? 500 : 200;
        try {
            return format == AvaticaColumns.JSON
                    ? new Response(status, JSON_TYPE, JsonService.MAPPER.writeValueAsBytes(response))
                    : new Response(status, PROTOBUF_TYPE, new ProtobufTranslationImpl().serializeResponse(response));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A response with no fields, by its name in JSON. Their constructors are not public. */
    static Service.Response plain(String name) {
        return JsonService.MAPPER.convertValue(Map.of("response", name), Service.Response.class);
    }

    /** It never has Avatica's code for a missing connection, at which the client would go on in a new transaction. */
    static Response error(Throwable failure, AvaticaColumns format) {
        ConnectorException shown = ShownErrors.of(failure);
        return write(
                new Service.ErrorResponse(
                        List.of(),
                        shown.getMessage(),
                        Service.ErrorResponse.UNKNOWN_ERROR_CODE,
                        shown.sqlState(),
                        AvaticaSeverity.ERROR,
                        null),
                format);
    }

    private static Service.Request readJson(byte[] body) throws IOException {
        JsonNode request = JsonService.MAPPER
                .reader()
                .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .readTree(body);
        if (!request.isObject()) {
            throw new IOException("Not an object");
        }
        request.findParents("signature").forEach(parent -> ((ObjectNode) parent).remove("signature"));
        return JsonService.MAPPER.treeToValue(request, Service.Request.class);
    }

    private static Service.Request readProtobuf(byte[] body) throws IOException {
        WireMessage envelope = WireMessage.parseFrom(body);
        if (!envelope.getName().equals(Requests.ExecuteRequest.class.getName())) {
            return new ProtobufTranslationImpl().parseRequest(body);
        }
        Requests.ExecuteRequest.Builder request =
                Requests.ExecuteRequest.parseFrom(envelope.getWrappedMessage()).toBuilder();
        request.getStatementHandleBuilder().clearSignature();
        return new ProtobufTranslationImpl()
                .parseRequest(envelope.toBuilder()
                        .setWrappedMessage(request.build().toByteString())
                        .build()
                        .toByteArray());
    }
}
