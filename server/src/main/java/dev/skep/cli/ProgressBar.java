package dev.skep.cli;

import dev.skep.connector.ConnectorException;
import dev.skep.engine.profile.Progress;
import dev.skep.server.status.Display;
import java.time.Duration;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.jline.terminal.Terminal;
import org.jline.utils.InfoCmp;

/** Draws a statement's progress on one line of the terminal, once it has run for a while, and wipes it when closed. */
final class ProgressBar implements AutoCloseable {
    private static final Duration DELAY = Duration.ofMillis(600);
    private static final Duration INTERVAL = Duration.ofMillis(200);
    private static final int CELLS = 20;
    private static final int USUAL_WIDTH = 80;

    private final Terminal terminal;
    private final long start = System.nanoTime();
    private volatile boolean closed;
    private boolean drawn;
    private int frames;

    ProgressBar(Terminal terminal) {
        this.terminal = terminal;
    }

    void follow(Supplier<Progress> progress) {
        if (terminal.getStringCapability(InfoCmp.Capability.clr_eol) != null) {
            Thread painter = new Thread(() -> paint(progress), "skep-progress");
            painter.setDaemon(true);
            painter.start();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (drawn) {
            drawn = false;
            replaceLine("");
        }
    }

    private void paint(Supplier<Progress> progress) {
        try {
            for (Thread.sleep(DELAY.toMillis()); !closed; Thread.sleep(INTERVAL.toMillis())) {
                draw(progress.get());
            }
        } catch (InterruptedException | ConnectorException e) {
            // If the server is lost, the statement itself says so.
        }
    }

    private synchronized void draw(Progress progress) {
        if (closed || progress.equals(Progress.NONE)) {
            return;
        }
        String line = "[" + cells(progress.fraction()) + "] " + Display.time(System.nanoTime() - start) + "  "
                + Display.progress(progress);
        int width = terminal.getSize().getColumns();
        drawn = true;
        replaceLine(StringUtils.left(line, (width > 0 ? width : USUAL_WIDTH) - 1));
    }

    /** Until a part is known to be done, a mark wanders. */
    private String cells(double fraction) {
        String marks =
                fraction > 0 ? "#".repeat((int) Math.ceil(fraction * CELLS)) : "-".repeat(frames++ % CELLS) + ">";
        return StringUtils.rightPad(marks, CELLS, '-');
    }

    private void replaceLine(String line) {
        terminal.writer().print("\r" + line);
        terminal.puts(InfoCmp.Capability.clr_eol);
        terminal.flush();
    }
}
