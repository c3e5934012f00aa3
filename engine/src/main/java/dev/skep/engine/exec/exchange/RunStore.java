package dev.skep.engine.exec.exchange;

import dev.skep.engine.memory.MemoryBudget;
import dev.skep.engine.memory.SpillFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds room for the bytes of runs: in memory while the budget allows, and then in a spill file. */
final class RunStore implements AutoCloseable {
    /** The rest of the budget is left to the consumers, such as file encoders. */
    private static final double SHARE_OF_BUDGET = 0.7;

    private static final int BYTES_PER_RUN_OBJECT = 200;

    private final MemoryBudget budget;
    private final MemoryBudget.Reservation reservation;
    private @Nullable SpillFile spill;

    RunStore(MemoryBudget budget) {
        this.budget = budget;
        reservation = budget.newReservation();
    }

    /** Accounts for a run's index, and says whether its bytes may stay in memory too. */
    synchronized boolean admit(int bytes, int chunks) {
        reservation.resize(reservation.bytes() + BYTES_PER_RUN_OBJECT + 3L * Integer.BYTES * chunks);
        return budget.used() + bytes <= budget.limit() * SHARE_OF_BUDGET
                && reservation.tryResize(reservation.bytes() + bytes);
    }

    synchronized void discard(List<Run> runs) {
        for (Run run : runs) {
            byte[] memory = run.memory();
            reservation.resize(reservation.bytes() - (memory == null ? 0 : memory.length));
        }
    }

    synchronized SpillFile spillFile() {
        if (spill == null) {
            spill = new SpillFile();
        }
        return spill;
    }

    @Override
    public synchronized void close() {
        reservation.close();
        if (spill != null) {
            spill.close();
        }
    }
}
