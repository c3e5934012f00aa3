package dev.skep.sparkconnect;

import static java.util.Objects.requireNonNullElse;

import dev.skep.engine.command.spark.SparkClient;
import dev.skep.engine.config.SparkAddress;
import dev.skep.engine.error.Cancellation;
import dev.skep.engine.error.Condition;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.spark.connect.proto.CollectMetrics;
import org.apache.spark.connect.proto.Command;
import org.apache.spark.connect.proto.ConfigRequest;
import org.apache.spark.connect.proto.ConfigResponse;
import org.apache.spark.connect.proto.ExecutePlanRequest;
import org.apache.spark.connect.proto.ExecutePlanResponse;
import org.apache.spark.connect.proto.Expression;
import org.apache.spark.connect.proto.InterruptRequest;
import org.apache.spark.connect.proto.InterruptResponse;
import org.apache.spark.connect.proto.KeyValue;
import org.apache.spark.connect.proto.Plan;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.connect.proto.RelationCommon;
import org.apache.spark.connect.proto.ReleaseSessionRequest;
import org.apache.spark.connect.proto.ReleaseSessionResponse;
import org.apache.spark.connect.proto.SQL;
import org.apache.spark.connect.proto.SparkConnectServiceGrpc;
import org.apache.spark.connect.proto.SqlCommand;
import org.apache.spark.connect.proto.UserContext;
import org.jspecify.annotations.Nullable;
import org.sparkproject.io.grpc.ManagedChannel;
import org.sparkproject.io.grpc.stub.StreamObserver;

/** One session on a Spark Connect server, which makes one call at a time. */
final class ConnectSession implements SparkClient.Session {
    private static final String CLIENT = "Skep";
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final ManagedChannel channel;
    private final SparkConnectServiceGrpc.SparkConnectServiceStub server;
    private final SparkAddress address;
    private final UserContext user;
    private final Cancellation cancellation;
    private final String id = UUID.randomUUID().toString();

    /** Once the server has answered, every call must reach that very session, with its settings. */
    private @Nullable String serverSideId;

    private @Nullable Answers<?> unfinished;

    ConnectSession(ManagedChannel channel, SparkAddress address, String user, Cancellation cancellation) {
        this.channel = channel;
        this.address = address;
        this.cancellation = cancellation;
        this.user = UserContext.newBuilder()
                .setUserId(requireNonNullElse(address.user(), user))
                .build();
        server = SparkConnectServiceGrpc.newStub(channel);
    }

    @Override
    public void set(Map<String, String> settings) {
        configure(settings, false);
    }

    @Override
    public void suggest(Map<String, String> settings) {
        configure(settings, true);
    }

    @Override
    public void execute(String sql) {
        SqlCommand.Builder command = SqlCommand.newBuilder().setInput(relation(sql));
        List<ExecutePlanResponse> unused =
                run(Plan.newBuilder().setCommand(Command.newBuilder().setSqlCommand(command)));
    }

    /** Rows come in Arrow's format, whose reader needs JVM flags. An observed value comes as a plain literal. */
    @Override
    public long number(String query) {
        CollectMetrics.Builder observed = CollectMetrics.newBuilder()
                .setInput(relation(query))
                .setName("number")
                .addMetrics(Expression.newBuilder()
                        .setExpressionString(
                                Expression.ExpressionString.newBuilder().setExpression("max(n)")));
        Relation.Builder root = Relation.newBuilder()
                .setCommon(RelationCommon.newBuilder().setPlanId(1))
                .setCollectMetrics(observed);
        return run(Plan.newBuilder().setRoot(root)).stream()
                .flatMap(response -> response.getObservedMetricsList().stream())
                .flatMap(metrics -> metrics.getValuesList().stream())
                .filter(Expression.Literal::hasLong)
                .findFirst()
                .orElseThrow(() -> Condition.INTERNAL_ERROR.error(address + " did not say how many rows it wrote."))
                .getLong();
    }

    @Override
    public void close() {
        try {
            if (unfinished != null && serverSideId != null) {
                Answers<InterruptResponse> interrupted = new Answers<>();
                server.interrupt(
                        InterruptRequest.newBuilder()
                                .setSessionId(id)
                                .setUserContext(user)
                                .setInterruptType(InterruptRequest.InterruptType.INTERRUPT_TYPE_ALL)
                                .build(),
                        interrupted);
                unfinished.awaitAtMost(PATIENCE);
            }
            if (serverSideId != null) {
                Answers<ReleaseSessionResponse> released = new Answers<>();
                server.releaseSession(
                        ReleaseSessionRequest.newBuilder()
                                .setSessionId(id)
                                .setUserContext(user)
                                .build(),
                        released);
                released.awaitAtMost(PATIENCE);
            }
        } finally {
            channel.shutdownNow();
        }
    }

    private void configure(Map<String, String> settings, boolean silent) {
        ConfigRequest.Set.Builder set = ConfigRequest.Set.newBuilder().setSilent(silent);
        settings.forEach(
                (key, value) -> set.addPairs(KeyValue.newBuilder().setKey(key).setValue(value)));
        ConfigRequest.Builder request = ConfigRequest.newBuilder()
                .setSessionId(id)
                .setUserContext(user)
                .setClientType(CLIENT)
                .setOperation(ConfigRequest.Operation.newBuilder().setSet(set));
        if (serverSideId != null) {
            request.setClientObservedServerSideSessionId(serverSideId);
        }
        List<ConfigResponse> responses = call(answers -> server.config(request.build(), answers));
        serverSideId = responses.get(0).getServerSideSessionId();
    }

    private List<ExecutePlanResponse> run(Plan.Builder plan) {
        ExecutePlanRequest.Builder request = ExecutePlanRequest.newBuilder()
                .setSessionId(id)
                .setUserContext(user)
                .setClientType(CLIENT)
                .setPlan(plan);
        if (serverSideId != null) {
            request.setClientObservedServerSideSessionId(serverSideId);
        }
        return call(answers -> server.executePlan(request.build(), answers));
    }

    private <T> List<T> call(Consumer<StreamObserver<T>> send) {
        cancellation.check();
        Answers<T> answers = new Answers<>();
        unfinished = answers;
        send.accept(answers);
        answers.await(cancellation);
        unfinished = null;
        Throwable failure = answers.failure();
        if (failure != null) {
            throw SparkErrors.of(failure, address, serverSideId != null);
        }
        return answers.responses();
    }

    private static Relation.Builder relation(String sql) {
        return Relation.newBuilder().setSql(SQL.newBuilder().setQuery(sql));
    }
}
