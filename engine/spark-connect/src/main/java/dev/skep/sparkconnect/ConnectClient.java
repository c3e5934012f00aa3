package dev.skep.sparkconnect;

import dev.skep.engine.command.spark.SparkClient;
import dev.skep.engine.config.SparkAddress;
import dev.skep.engine.error.Cancellation;
import dev.skep.engine.session.Session;
import java.util.concurrent.TimeUnit;
import org.sparkproject.io.grpc.InsecureChannelCredentials;
import org.sparkproject.io.grpc.ManagedChannel;
import org.sparkproject.io.grpc.Metadata;
import org.sparkproject.io.grpc.TlsChannelCredentials;
import org.sparkproject.io.grpc.netty.NettyChannelBuilder;
import org.sparkproject.io.grpc.stub.MetadataUtils;

/** Gives each session a channel of its own, so that nothing stays open between statements. */
public final class ConnectClient implements SparkClient {
    /** Finds a server that has vanished. gRPC servers drop clients that ask more often than every five minutes. */
    private static final int KEEP_ALIVE_MINUTES = 6;

    /** Spark's errors come in trailers, and its plans' metrics in messages. */
    private static final int MOST_TRAILER_BYTES = 1 << 20;

    private static final int MOST_MESSAGE_BYTES = 128 << 20;

    @Override
    public Session open(SparkAddress address, String user, Cancellation cancellation) {
        Metadata headers = new Metadata();
        address.headers().forEach((name, value) -> headers.put(header(name), value));
        if (address.token() != null) {
            headers.put(header("authorization"), "Bearer " + address.token());
        }
        ManagedChannel channel = NettyChannelBuilder.forTarget(
                        "dns:///" + address.host().replace("[", "%5B").replace("]", "%5D") + ":" + address.port(),
                        address.tls() ? TlsChannelCredentials.create() : InsecureChannelCredentials.create())
                .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
                .keepAliveTime(KEEP_ALIVE_MINUTES, TimeUnit.MINUTES)
                .maxInboundMetadataSize(MOST_TRAILER_BYTES)
                .maxInboundMessageSize(MOST_MESSAGE_BYTES)
                // A write that is sent twice would stage its rows twice.
                .disableRetry()
                .build();
        return new ConnectSession(channel, address, user, cancellation);
    }

    private static Metadata.Key<String> header(String name) {
        return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
    }
}
