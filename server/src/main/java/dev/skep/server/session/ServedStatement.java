package dev.skep.server.session;

import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.session.Result;
import dev.skep.engine.session.RunControl;
import dev.skep.jdbc.backend.Backend;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the server keeps for one of a client's statements. Only {@link #cancel} is called without the connection's turn. */
public final class ServedStatement {
    private final ClientBytes kept;
    private final Backend.@Nullable Prepared prepared;
    private volatile RunControl control = RunControl.unattended();
    private @Nullable ServedRows rows;
    private final List<byte[]> pieces = new ArrayList<>();

    ServedStatement(Backend.@Nullable Prepared prepared, ClientBytes kept) {
        this.prepared = prepared;
        this.kept = kept;
        if (prepared != null) {
            kept.addPrepared(prepared.text());
        }
    }

    public Backend.Prepared prepared() {
        if (prepared == null) {
            throw Condition.INVALID_CURSOR_STATE.error("The statement has not been prepared.");
        }
        return prepared;
    }

    public RunControl control() {
        return control;
    }

    /** Ends the last run, and starts one that an earlier cancel does not touch. */
    void begin() {
        closeRows();
        control = RunControl.unattended();
    }

    public void cancel(SkepException reason) {
        control.cancellation().stop(reason);
    }

    public void hold(Result result, long maxRows) {
        rows = result.rows() == null ? null : new ServedRows(result, maxRows);
    }

    public ServedRows rows() {
        if (rows == null) {
            throw Condition.INVALID_CURSOR_STATE.error("The statement has no open result. Run it again.");
        }
        return rows;
    }

    boolean isBeingRead() {
        return rows != null && rows.isOpen();
    }

    public boolean holdsNothing() {
        return prepared == null && rows == null && pieces.isEmpty();
    }

    /** Keeps part of a batch that is too large for one request. */
    public void addPiece(byte[] piece) {
        if (piece.length > 0) {
            pieces.add(piece);
        }
        try {
            kept.addPiece(piece.length);
        } catch (SkepException e) {
            takePieces();
            throw e;
        }
    }

    public List<byte[]> takePieces() {
        List<byte[]> taken = List.copyOf(pieces);
        pieces.clear();
        taken.forEach(piece -> kept.removePieces(piece.length));
        return taken;
    }

    void close() {
        if (prepared != null) {
            kept.removePrepared(prepared.text());
        }
        endRun();
    }

    public void endRun() {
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
