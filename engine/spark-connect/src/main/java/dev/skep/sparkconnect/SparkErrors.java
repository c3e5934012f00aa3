package dev.skep.sparkconnect;

import static java.util.Objects.requireNonNullElse;

import dev.skep.connector.ConnectorException;
import dev.skep.engine.config.Secrets;
import dev.skep.engine.config.SparkAddress;
import dev.skep.engine.error.Condition;
import java.util.Map;
import org.sparkproject.com.google.protobuf.Any;
import org.sparkproject.com.google.protobuf.InvalidProtocolBufferException;
import org.sparkproject.com.google.rpc.ErrorInfo;
import org.sparkproject.io.grpc.Status;
import org.sparkproject.io.grpc.protobuf.StatusProto;

/** Turns a failed call into Spark's own error, or else into one about the connection. */
final class SparkErrors {
    private SparkErrors() {}

    static ConnectorException of(Throwable failure, SparkAddress address, boolean wasConnected) {
        Status status = Status.fromThrowable(failure);
        String message = Secrets.hiddenIn(
                requireNonNullElse(status.getDescription(), status.getCode().name()));
        Map<String, String> details = details(failure);
        String condition = details.get("errorClass");
        if (condition != null) {
            return new ConnectorException(
                    condition,
                    details.getOrDefault("sqlState", Condition.SPARK_FAILED.sqlState()),
                    message.replace("[" + condition + "] ", "").strip() + " (on " + address + ")",
                    null);
        }
        if (!details.isEmpty() || status.getCode() == Status.Code.UNKNOWN) {
            return Condition.SPARK_FAILED.error("The statement failed on " + address + ": " + message);
        }
        Throwable cause = status.getCause();
        String reason = " (" + message + (cause == null ? "" : ": " + cause.getMessage()) + ").";
        if (status.getCode() == Status.Code.UNAUTHENTICATED || status.getCode() == Status.Code.PERMISSION_DENIED) {
            return Condition.CONNECTION_REFUSED.error(address + " refused Skep" + reason + " Check its token.");
        }
        return wasConnected
                ? Condition.CONNECTION_LOST.error(
                        "Lost " + address + reason + " Nothing was changed; run the statement again.", failure)
                : Condition.CANNOT_CONNECT.error(
                        "Could not reach Spark Connect at " + address + reason + " Check its port and use_ssl.",
                        failure);
    }

    private static Map<String, String> details(Throwable failure) {
        org.sparkproject.com.google.rpc.Status status = StatusProto.fromThrowable(failure);
        if (status != null) {
            for (Any detail : status.getDetailsList()) {
                try {
                    if (detail.is(ErrorInfo.class)) {
                        return detail.unpack(ErrorInfo.class).getMetadataMap();
                    }
                } catch (InvalidProtocolBufferException e) {
                    failure.addSuppressed(e);
                }
            }
        }
        return Map.of();
    }
}
