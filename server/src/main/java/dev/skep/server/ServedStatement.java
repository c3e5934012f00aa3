package dev.skep.server;

import com.google.protobuf.ByteString;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.session.Result;
import dev.skep.engine.session.RunControl;
import dev.skep.jdbc.internal.Backend;
import org.jspecify.annotations.Nullable;

/** What the server keeps for one of a client's statements. Only {@link #cancel} is called without the connection's turn. */
final class ServedStatement {
    private final ClientBytes kept;
    private final Backend.@Nullable Prepared prepared;
    private volatile RunControl control = RunControl.unattended();
    private @Nullable ServedRows rows;
    private ByteString pieces = ByteString.EMPTY;

    ServedStatement(Backend.@Nullable Prepared prepared, ClientBytes kept) {
        this.prepared = prepared;
        this.kept = kept;
        if (prepared != null) {
            kept.addPrepared(prepared.text());
        }
    }

    Backend.Prepared prepared() {
        if (prepared == null) {
            throw Condition.INVALID_CURSOR_STATE.error("The statement has not been prepared.");
        }
        return prepared;
    }

    RunControl control() {
        return control;
    }

    /** Ends the last run, and starts one that an earlier cancel does not touch. */
    void begin() {
        closeRows();
        control = RunControl.unattended();
    }

    void cancel(SkepException reason) {
        control.cancellation().stop(reason);
    }

    void hold(Result result, long maxRows) {
        rows = result.rows() == null ? null : new ServedRows(result, maxRows);
    }

    ServedRows rows() {
        if (rows == null) {
            throw Condition.INVALID_CURSOR_STATE.error("The statement has no open result. Run it again.");
        }
        return rows;
    }

    boolean isBeingRead() {
        return rows != null && rows.isOpen();
    }

    boolean holdsNothing() {
        return prepared == null && rows == null && pieces.isEmpty();
    }

    void addPiece(ByteString piece) {
        pieces = pieces.concat(piece);
        try {
            kept.addPiece(piece.size());
        } catch (SkepException e) {
            takePieces();
            throw e;
        }
    }

    ByteString takePieces() {
        ByteString taken = pieces;
        pieces = ByteString.EMPTY;
        kept.removePieces(taken.size());
        return taken;
    }

    void close() {
        if (prepared != null) {
            kept.removePrepared(prepared.text());
        }
        endRun();
    }

    void endRun() {
        takePieces();
        closeRows();
    }

    private void closeRows() {
        ServedRows open = rows;
        rows = null;
        if (open != null) {
            open.close();
        }
    }
}
