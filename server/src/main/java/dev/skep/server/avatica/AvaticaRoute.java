package dev.skep.server.avatica;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.skep.engine.error.Condition;
import dev.skep.jdbc.remote.Call;
import dev.skep.jdbc.url.SkepUrl;
import dev.skep.server.http.Request;
import dev.skep.server.http.Response;
import dev.skep.server.http.Route;
import dev.skep.server.session.Connections;
import dev.skep.server.session.Limits;
import dev.skep.server.session.ServedConnection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.avatica.proto.Common.WireMessage;
import org.apache.calcite.avatica.remote.Service;

/**
 * The route of all JDBC clients. Avatica's handlers are not used: they send stack traces, and turn some failures into
 * an invitation to run a statement again.
 */
public final class AvaticaRoute implements Route {
    public static final String NAME = "POST /";

    private final Connections connections;
    private final PackedCalls packed;
    private final AtomicInteger lastStatement = new AtomicInteger();

    public AvaticaRoute(Connections connections, Limits limits) {
        this.connections = connections;
        packed = new PackedCalls(connections, limits.requestBytes());
    }

    @Override
    public Response answer(Request request) {
        Optional<WireMessage> envelope = envelope(request.body());
        if (envelope.isPresent() && envelope.get().getName().startsWith(Call.EXTENSION)) {
            return new Response(200, AvaticaMessages.PROTOBUF_TYPE, packed.answer(request, envelope.get()));
        }
        // Avatica's client gives both formats the same content type.
        AvaticaColumns format = envelope.isPresent() ? AvaticaColumns.PROTOBUF : AvaticaColumns.JSON;
        try {
            return answer(request, AvaticaMessages.read(request.body(), format), format);
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
            return AvaticaMessages.error(e, format);
        }
    }

    private Response answer(Request http, Service.Request request, AvaticaColumns format) {
        AvaticaTarget target = AvaticaTarget.of(request);
        if (request instanceof Service.OpenConnectionRequest open) {
            connections.open(http.user(), target.connection(), settings(open));
            return AvaticaMessages.write(new Service.OpenConnectionResponse(null), format)
                    .withCookie(Receipts.PROBE);
        }
        if (request instanceof Service.CloseConnectionRequest) {
            connections.close(http.user(), target.connection());
            return AvaticaMessages.write(new Service.CloseConnectionResponse(null), format);
        }
        ServedConnection connection = connections.get(http.user(), target.connection());
        if (request instanceof Service.CloseStatementRequest close) {
            connection
                    .find(close.statementId)
                    .ifPresent(statement ->
                            statement.cancel(Condition.OPERATION_CANCELED.error("The statement was closed.")));
        }
        return connection.inTurn(() -> connection
                .protocolState(
                        AvaticaSession.class, () -> new AvaticaSession(connection, target.connection(), lastStatement))
                .answer(http, request, format, connections::requireRunning));
    }

    /** The login is that of the HTTP request. Properties that Skep does not know are let be, as in its own driver. */
    private static Map<String, String> settings(Service.OpenConnectionRequest request) {
        Map<String, String> settings = new HashMap<>(Objects.requireNonNullElse(request.info, Map.of()));
        settings.entrySet()
                .removeIf(setting -> !SkepUrl.isKnown(setting.getKey())
                        || setting.getValue() == null
                        || setting.getKey().matches("(?i)user|password|truststore.*"));
        return settings;
    }

    private static Optional<WireMessage> envelope(byte[] body) {
        try {
            return Optional.of(WireMessage.parseFrom(body))
                    .filter(found -> found.getName().startsWith(Call.EXTENSION)
                            || found.getName().startsWith("org.apache.calcite."));
        } catch (InvalidProtocolBufferException e) {
            return Optional.empty();
        }
    }
}
