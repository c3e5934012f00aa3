package dev.skep.server.status;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A piece of a page. Text becomes part of one only by being escaped. */
record Html(String markup) {
    static final Html NONE = new Html("");

    /** Fills each {@code {}} of a template, which is never a user's text. Whatever is not {@code Html} is escaped. */
    static Html of(String template, Object... values) {
        StringBuilder filled = new StringBuilder();
        int from = 0;
        for (Object value : values) {
            int hole = template.indexOf("{}", from);
            filled.append(template, from, hole)
                    .append(value instanceof Html html ? html.markup : escaped(value.toString()));
            from = hole + 2;
        }
        return new Html(filled.append(template, from, template.length()).toString());
    }

    static Html join(Stream<Html> parts) {
        return new Html(parts.map(Html::markup).collect(Collectors.joining("\n")));
    }

    private static String escaped(String text) {
        return Display.harmless(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }
}
