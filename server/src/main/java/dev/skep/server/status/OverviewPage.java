package dev.skep.server.status;

import static dev.skep.server.status.PageParts.figure;

import dev.skep.engine.profile.StatementLog;
import dev.skep.engine.profile.StatementRecord;
import dev.skep.engine.profile.StatementTotals;
import dev.skep.engine.session.Engine;
import dev.skep.server.http.Request;
import dev.skep.server.http.Response;
import dev.skep.server.http.Route;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The page at {@code /}: totals, and the user's own running and recent statements. */
record OverviewPage(Engine engine, StatementLog log) implements Route {
    private static final int MOST_CHARACTERS = 240;
    private static final int MOST_RUNNING = 300;

    private enum Choice {
        ALL,
        WRITES,
        QUERIES,
        FAILURES;

        boolean admits(StatementRecord statement) {
            return switch (this) {
                case ALL -> true;
                case WRITES -> !statement.returnsRows();
                case QUERIES -> statement.returnsRows();
                case FAILURES -> statement.standing().state() != StatementRecord.State.SUCCEEDED;
            };
        }

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Override
    public Response answer(Request request) {
        Choice choice = Stream.of(Choice.values())
                .filter(each -> ("show=" + each.label()).equals(request.uri().getRawQuery()))
                .findFirst()
                .orElse(Choice.ALL);
        String user = request.user().name();
        List<StatementRecord> running = log.running(user);
        Html choices = Html.join(Stream.of(Choice.values())
                .map(each -> Html.of(
                        "<a href=\"?show={}\" aria-current=\"{}\">{}</a>",
                        each.label(),
                        each == choice,
                        each.label())));
        return PageParts.page(
                200,
                "Statements",
                !running.isEmpty(),
                Html.of(
                        "{}<h2>Running <span class=\"dim\">{}</span></h2>{}<h2>Recent <nav>{}</nav></h2>{}",
                        totals(),
                        running.size(),
                        table(running.stream().limit(MOST_RUNNING).toList(), "Nothing is running."),
                        choices,
                        table(log.recent(user).stream().filter(choice::admits).toList(), "None yet.")));
    }

    private Html totals() {
        StatementTotals.Sums sums = log.totals();
        return PageParts.figures(
                figure("Connections", StatusRoutes.connections(engine)),
                figure("Statements", Display.count(sums.count())),
                figure("Failed", Display.count(sums.count(StatementRecord.State.FAILED))),
                figure("Rows written", Display.count(sums.rowsWritten())),
                figure("Written in " + Display.count(sums.filesWritten(), "file"), Display.size(sums.bytesWritten())),
                figure(
                        "Memory, of " + Display.size(engine.memory().limit()),
                        Display.size(engine.memory().used())));
    }

    private static Html table(List<StatementRecord> statements, String ifEmpty) {
        if (statements.isEmpty()) {
            return Html.of("<p class=\"panel dim\">{}</p>", ifEmpty);
        }
        return Html.of("""
                <table><thead><tr><th>No.<th>State<th>Statement<th>User<th>Started (UTC)
                <th class="number">Time<th class="number">Rows</thead><tbody>{}</tbody></table>
                """, Html.join(statements.stream().map(OverviewPage::row)));
    }

    private static Html row(StatementRecord statement) {
        StatementRecord.Standing standing = statement.standing();
        String error = statement.error();
        return Html.of(
                """
                <tr><td><a href="statement?id={}">#{}</a><td>{}
                <td class="text"><a href="statement?id={}"><code>{}</code></a>{}{}
                <td class="user">{}<td class="dim">{}<td class="number">{}<td class="number rows">{}</tr>
                """,
                statement.id(),
                statement.id(),
                PageParts.state(standing.state()),
                statement.id(),
                StringUtils.abbreviate(StringUtils.normalizeSpace(statement.sql()), "…", MOST_CHARACTERS),
                error.isEmpty()
                        ? Html.NONE
                        : Html.of("<p class=\"error\">{}</p>", StringUtils.abbreviate(error, "…", MOST_CHARACTERS)),
                standing.state() == StatementRecord.State.RUNNING ? PageParts.progress(statement) : Html.NONE,
                statement.user(),
                PageParts.started(statement),
                Display.time(standing.nanos()),
                Display.count(standing.rows()));
    }
}
