package dev.skep.cli;

import dev.skep.engine.config.Secrets;
import dev.skep.engine.error.Cancellation;
import dev.skep.engine.error.Warnings;
import dev.skep.engine.session.Result;
import dev.skep.engine.session.RunControl;
import dev.skep.engine.vector.BatchStream;
import dev.skep.jdbc.backend.Backend;
import dev.skep.jdbc.backend.Expected;
import dev.skep.server.status.Display;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Runs one statement for a script or the shell. Results go to {@code out}, and all else to {@code messages}. */
final class StatementRunner {
    private static final Pattern SETTING_KEY = Pattern.compile("[\\w.-]+");

    private final Backend backend;
    private final OutputFormat format;
    private final PrintWriter out;
    private final PrintWriter messages;
    private final boolean verbose;
    private final Variables variables;

    /** The rows that a statement returned, or else those that it changed. */
    record Count(long rows, boolean returned) {}

    StatementRunner(
            Backend backend,
            Map<String, String> variables,
            OutputFormat format,
            PrintWriter out,
            PrintWriter messages,
            boolean verbose) {
        this.backend = backend;
        this.format = format;
        this.out = out;
        this.messages = messages;
        this.verbose = verbose;
        this.variables = new Variables(variables, key -> sessionSetting(backend, key));
    }

    /** {@code beforeOutput} is called when the statement has started a result, or has ended. */
    Count run(String text, Cancellation cancellation, Runnable beforeOutput) {
        String sql = variables.substitute(text);
        RunControl control = new RunControl(cancellation, new Warnings());
        Result result;
        try {
            result = backend.execute(sql, Expected.EITHER, control);
        } finally {
            beforeOutput.run();
        }
        Count count = new Count(result.updateCount(), false);
        try (BatchStream batches = result.rows()) {
            // A SET's echo would spoil the data that another program reads.
            boolean silent = variables.follow(sql) && format != OutputFormat.TABLE;
            if (batches != null && !silent) {
                ResultRows rows = new ResultRows(result, cancellation);
                format.print(rows, out);
                count = new Count(rows.count(), true);
            }
        }
        out.flush();
        for (Warnings.Warning warning : control.warnings().list()) {
            report("Warning: " + warning.message());
        }
        return count;
    }

    void set(String key, String value) {
        BatchStream echo = backend.execute(
                        "SET `" + key.replace("`", "``") + "`=" + value, Expected.EITHER, RunControl.unattended())
                .rows();
        if (echo != null) {
            echo.close();
        }
    }

    void report(String line) {
        out.flush();
        messages.println(Display.harmless(line));
        messages.flush();
    }

    void reportFailure(String line, RuntimeException failure) {
        report(line);
        if (verbose) {
            Failures.printTrace(failure, messages);
        }
    }

    private static Optional<String> sessionSetting(Backend backend, String key) {
        if (!SETTING_KEY.matcher(key).matches() || Secrets.mayBeIn(key)) {
            return Optional.empty();
        }
        try (BatchStream rows = backend.execute("SET `" + key + "`", Expected.ROWS, RunControl.unattended())
                .rows()) {
            return Optional.ofNullable(rows)
                    .map(BatchStream::next)
                    .map(batch -> (String) batch.row(0).get(1))
                    .filter(value -> !value.equals("<undefined>"));
        }
    }
}
