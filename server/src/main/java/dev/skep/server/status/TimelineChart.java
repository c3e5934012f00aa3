package dev.skep.server.status;

import dev.skep.engine.profile.Profile;
import dev.skep.engine.profile.Timeline;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Draws a timeline as a line for each phase and task, in the order in which they began.
 *
 * @param nanos the statement's time so far, which is the chart's width
 */
record TimelineChart(Timeline timeline, long nanos) {
    private record Line(long start, Html html) {}

    Html draw() {
        List<Line> lines = Stream.concat(
                        timeline.phases().stream().map(this::line),
                        timeline.tasks().stream().map(this::line))
                .sorted(Comparator.comparingLong(Line::start))
                .toList();
        if (lines.isEmpty()) {
            return Html.NONE;
        }
        return Html.of(
                """
                <h2>Timeline</h2><div class="panel timeline">
                <div class="line axis dim"><span></span><div><span>0</span><span>{}</span><span>{}</span></div><span></span></div>
                {}<p class="legend dim"><i class="planning"></i>planning <i class="query"></i>query <i class="write"></i>writing
                <i class="commit"></i>task and job commit <i class="publish"></i>publishing</p>{}</div>
                """,
                Display.time(nanos / 2),
                Display.time(nanos),
                Html.join(lines.stream().map(Line::html)),
                timeline.omitted() == 0
                        ? Html.NONE
                        : Html.of(
                                "<p class=\"dim\">Not shown: {}.</p>",
                                Display.count(timeline.omitted(), "later step")));
    }

    private Line line(Timeline.PhaseSpan span) {
        String style = switch (span.phase()) {
            case PARSE, ANALYSE, OPTIMISE, PHYSICAL_PLAN -> "planning";
            case RUN_QUERY -> "query";
            case WRITE_TASKS -> "write";
            case TASK_COMMIT, JOB_COMMIT -> "commit";
            default -> "publish";
        };
        String label = span.phase().label();
        return line(span.start(), span.end(), Html.of("{}", label), bar(style, label, span.start(), span.end()));
    }

    private Line line(Timeline.TaskSpan span) {
        Profile.TaskFigures figures = span.figures();
        boolean failed = figures == null && span.end() != Timeline.NOT_YET;
        boolean commits = span.commitStart() != Timeline.NOT_YET;
        String outcome = figures == null
                ? failed ? "aborted" : "running"
                : Display.count(figures.rows(), "row") + ", " + Display.count(figures.files(), "file") + ", "
                        + Display.size(figures.bytes());
        Html label = Html.of(
                "<span class=\"task\" title=\"{}\">task {}{} <small class=\"dim\">{}</small></span>",
                span.table(),
                span.task(),
                span.attempt() == 0 ? "" : ", attempt " + span.attempt(),
                outcome);
        Html bars = Html.of(
                "{}{}",
                bar(failed ? "aborted" : "write", "writing", span.start(), commits ? span.commitStart() : span.end()),
                commits ? bar("commit", "task commit", span.commitStart(), span.end()) : Html.NONE);
        return line(span.start(), span.end(), label, bars);
    }

    private Line line(long start, long end, Html label, Html bars) {
        return new Line(
                start,
                Html.of(
                        "<div class=\"line\"><span>{}</span><div class=\"track\">{}</div><span class=\"number\">{}</span></div>",
                        label,
                        bars,
                        Display.time(length(start, end))));
    }

    private Html bar(String style, String name, long start, long end) {
        return Html.of(
                "<i class=\"{}\" title=\"{}: {}\" style=\"left:{};width:{}\"></i>",
                style,
                name,
                Display.time(length(start, end)),
                share(start),
                share(length(start, end)));
    }

    private long length(long start, long end) {
        return Math.max(0, (end == Timeline.NOT_YET ? nanos : end) - start);
    }

    private String share(long part) {
        return String.format(Locale.ROOT, "%.2f%%", Math.min(100, 100.0 * part / Math.max(1, nanos)));
    }
}
