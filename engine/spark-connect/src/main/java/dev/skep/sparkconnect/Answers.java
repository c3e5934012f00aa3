package dev.skep.sparkconnect;

import dev.skep.engine.error.Cancellation;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.sparkproject.connect.guava.util.concurrent.Uninterruptibles;
import org.sparkproject.io.grpc.stub.StreamObserver;

/** Gathers one call's responses while the statement's thread watches for its cancellation. */
final class Answers<T> implements StreamObserver<T> {
    private static final int POLL_MILLISECONDS = 20;

    private final List<T> responses = new CopyOnWriteArrayList<>();
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile @Nullable Throwable failure;

    @Override
    public void onNext(T response) {
        responses.add(response);
    }

    @Override
    public void onError(Throwable cause) {
        failure = cause;
        ended.countDown();
    }

    @Override
    public void onCompleted() {
        ended.countDown();
    }

    void await(Cancellation cancellation) {
        do {
            cancellation.check();
        } while (!Uninterruptibles.awaitUninterruptibly(ended, POLL_MILLISECONDS, TimeUnit.MILLISECONDS));
    }

    /** For tidying up, which neither a cancellation nor a failure changes. */
    void awaitAtMost(Duration patience) {
        boolean unused = Uninterruptibles.awaitUninterruptibly(ended, patience);
    }

    List<T> responses() {
        return responses;
    }

    @Nullable
    Throwable failure() {
        return failure;
    }
}
