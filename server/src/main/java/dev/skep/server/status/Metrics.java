package dev.skep.server.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.profile.StatementLog;
import dev.skep.engine.profile.StatementRecord;
import dev.skep.engine.profile.StatementTotals;
import dev.skep.engine.session.Engine;
import dev.skep.jdbc.connection.Release;
import dev.skep.server.http.Response;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.util.Locale;

/** One reading of the server's figures, in Prometheus's text format. No label holds a user's text. */
final class Metrics {
    private final StringBuilder text = new StringBuilder();
    private String family = "";

    private Metrics() {}

    static Response read(Engine engine, StatementLog log) {
        Metrics metrics = new Metrics();
        metrics.addStatements(log.totals());
        metrics.gauge("skep_statements_running", "Statements that are running.", log.runningCount());
        metrics.gauge("skep_connections", "Open connections.", StatusRoutes.connections(engine));
        metrics.gauge(
                "skep_memory_budget_bytes",
                "The budget for buffered rows.",
                engine.memory().limit());
        metrics.gauge(
                "skep_memory_used_bytes",
                "The part of the budget in use.",
                engine.memory().used());
        metrics.begin("skep_build_info", "gauge", "The version of Skep.");
        metrics.labelled("version", Release.VERSION, 1);
        metrics.addJvm();
        return new Response(
                200,
                "text/plain; version=0.0.4; charset=utf-8",
                metrics.text.toString().getBytes(UTF_8));
    }

    private void addStatements(StatementTotals.Sums sums) {
        begin("skep_statements_total", "counter", "Statements that have ended, by outcome.");
        for (StatementRecord.State state : StatementRecord.State.values()) {
            if (state != StatementRecord.State.RUNNING) {
                labelled("outcome", state.name().toLowerCase(Locale.ROOT), sums.count(state));
            }
        }
        begin("skep_statement_duration_seconds", "histogram", "Statements' times, up to a query's last row.");
        for (int bound = 0; bound < StatementTotals.BOUNDS.size(); bound++) {
            sample(
                    "_bucket{le=\"" + StatementTotals.BOUNDS.get(bound) + "\"}",
                    sums.withinBounds().get(bound));
        }
        sample("_bucket{le=\"+Inf\"}", sums.count());
        sample("_sum", sums.seconds());
        sample("_count", sums.count());
        counter("skep_rows_returned_total", "Rows that queries gave.", sums.rowsReturned());
        counter("skep_rows_written_total", "The update counts of statements that succeeded.", sums.rowsWritten());
        counter("skep_files_written_total", "Files written by statements that succeeded.", sums.filesWritten());
        counter("skep_written_bytes_total", "The size of those files.", sums.bytesWritten());
    }

    private void addJvm() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        begin("jvm_memory_used_bytes", "gauge", "Memory in use.");
        labelled("area", "heap", memory.getHeapMemoryUsage().getUsed());
        labelled("area", "nonheap", memory.getNonHeapMemoryUsage().getUsed());
        begin("jvm_memory_max_bytes", "gauge", "The most memory that may be used.");
        labelled("area", "heap", Runtime.getRuntime().maxMemory());
        begin("jvm_gc_collection_seconds", "summary", "Time spent collecting garbage.");
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            String label = "{gc=\"" + collector.getName() + "\"}";
            sample("_count" + label, collector.getCollectionCount());
            sample("_sum" + label, collector.getCollectionTime() / 1e3);
        }
        gauge(
                "jvm_threads_current",
                "Live threads.",
                ManagementFactory.getThreadMXBean().getThreadCount());
        gauge(
                "process_start_time_seconds",
                "When the JVM started, since 1970.",
                ManagementFactory.getRuntimeMXBean().getStartTime() / 1000);
    }

    private void counter(String name, String help, long value) {
        begin(name, "counter", help);
        sample("", value);
    }

    private void gauge(String name, String help, long value) {
        begin(name, "gauge", help);
        sample("", value);
    }

    private void begin(String name, String type, String help) {
        family = name;
        text.append("# HELP " + name + " " + help + "\n# TYPE " + name + " " + type + "\n");
    }

    private void labelled(String label, String labelValue, long value) {
        sample("{" + label + "=\"" + labelValue + "\"}", value);
    }

    private void sample(String suffix, Number value) {
        text.append(family).append(suffix).append(' ').append(value).append('\n');
    }
}
