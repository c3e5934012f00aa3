package dev.skep.server.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.profile.Progress;
import dev.skep.engine.profile.StatementRecord;
import dev.skep.jdbc.connection.Release;
import dev.skep.server.http.Response;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Stream;

/** What the status pages have in common. Their links are relative, so that they work under a proxy's prefix. */
final class PageParts {
    private static final Html STYLE = style();
    private static final DateTimeFormatter CLOCK =
            DateTimeFormatter.ofPattern("MMM d, HH:mm:ss", Locale.ENGLISH).withZone(ZoneOffset.UTC);

    private PageParts() {}

    /** A page that is {@code live} loads itself again. */
    static Response page(int status, String title, boolean live, Html body) {
        Html page = Html.of(
                """
                <!DOCTYPE html>
                <html lang="en"><head><meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">{}
                <title>{} · Skep</title><link rel="icon" href="data:,"><style>{}</style></head>
                <body><header><a class="brand" href="./">Skep</a><span class="dim">{}</span>
                <nav><a href="./">Statements</a><a href="metrics">Metrics</a><a href="health">Health</a></nav></header>
                <main>{}</main></body></html>
                """,
                live ? Html.of("<meta http-equiv=\"refresh\" content=\"3\">") : Html.NONE,
                title,
                STYLE,
                Release.VERSION,
                body);
        return new Response(status, "text/html; charset=utf-8", page.markup().getBytes(UTF_8));
    }

    static Html figure(String name, Object value) {
        return Html.of("<div><dt>{}</dt><dd>{}</dd></div>", name, value);
    }

    static Html figures(Html... figures) {
        return Html.of("<dl class=\"figures\">{}</dl>", Html.join(Stream.of(figures)));
    }

    static Html state(StatementRecord.State state) {
        String name = state.name().toLowerCase(Locale.ROOT);
        return Html.of("<span class=\"state {}\">{}</span>", name, name);
    }

    static String started(StatementRecord statement) {
        return CLOCK.format(statement.started());
    }

    static Html progress(StatementRecord statement) {
        Progress progress = statement.profile().progress();
        return Html.of(
                "<p class=\"dim\">{}{}</p>",
                progress.fraction() == 0
                        ? Html.NONE
                        : Html.of("<progress value=\"{}\"></progress> ", progress.fraction()),
                Display.progress(progress));
    }

    private static Html style() {
        try (InputStream css = PageParts.class.getResourceAsStream("status.css")) {
            return new Html(new String(css.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
