package dev.skep.server.status;

import static dev.skep.server.status.PageParts.figure;

import dev.skep.engine.profile.StatementLog;
import dev.skep.engine.profile.StatementRecord;
import dev.skep.server.http.Request;
import dev.skep.server.http.Response;
import dev.skep.server.http.Route;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One statement's page, for the user who ran it: its text, error, timeline and plan. */
record StatementPage(StatementLog log) implements Route {
    private static final Pattern QUERY = Pattern.compile("id=(\\d{1,18})");

    @Override
    public Response answer(Request request) {
        Matcher id = QUERY.matcher(Objects.requireNonNullElse(request.uri().getRawQuery(), ""));
        Optional<StatementRecord> found =
                id.matches() ? log.find(request.user().name(), Long.parseLong(id.group(1))) : Optional.empty();
        return found.map(StatementPage::page)
                .orElseGet(() -> PageParts.page(
                        404,
                        "Not found",
                        false,
                        Html.of(
                                "<h1>No such statement</h1><p class=\"panel\">The server remembers the last {} writes, queries and failures, until it stops.</p>",
                                StatementLog.MOST_OF_A_KIND)));
    }

    private static Response page(StatementRecord statement) {
        StatementRecord.Standing standing = statement.standing();
        boolean running = standing.state() == StatementRecord.State.RUNNING;
        return PageParts.page(
                200,
                "Statement " + statement.id(),
                running,
                Html.of(
                        "<h1>Statement {} {}</h1>{}{}{}{}{}{}",
                        statement.id(),
                        PageParts.state(standing.state()),
                        running ? PageParts.progress(statement) : Html.NONE,
                        PageParts.figures(
                                figure("User", statement.user()),
                                figure("Started (UTC)", PageParts.started(statement)),
                                figure("Time", Display.time(standing.nanos())),
                                figure("Rows", Display.count(standing.rows())),
                                statement.returnsRows() ? Html.NONE : figure("Files", Display.count(standing.files())),
                                statement.returnsRows() ? Html.NONE : figure("Size", Display.size(standing.bytes()))),
                        section("SQL", "sql", statement.sql()),
                        section("Error", "error", statement.error()),
                        new TimelineChart(statement.timeline(), standing.nanos()).draw(),
                        section("Plan", "plan", statement.plan())));
    }

    private static Html section(String title, String style, String text) {
        return text.isEmpty() ? Html.NONE : Html.of("<h2>{}</h2><pre class=\"panel {}\">{}</pre>", title, style, text);
    }
}
