package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.analysis.Analyzer;
import dev.skep.engine.analysis.binding.SpecialForm;
import dev.skep.engine.function.Family;
import dev.skep.engine.function.FunctionDoc;
import dev.skep.engine.function.builtin.BuiltInFunctions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/**
 * Runs each function's example, and keeps the lists in {@code docs/functions.md} equal to the functions' own texts.
 * With {@code -Dskep.rewriteDocs} it rewrites the page below its mark.
 */
class FunctionListTest extends WarehouseCase {
    private static final String MARK = "<!-- FunctionListTest writes all below this line. -->\n";
    private static final List<FunctionDoc> DOCS = Analyzer.functionDocs(BuiltInFunctions.CATALOG);

    @Test
    void everyExampleCallsItsFunctionAndGivesItsResult() {
        SoftAssertions.assertSoftly(softly -> DOCS.forEach(doc -> {
            softly.assertThat(doc.example()).contains(doc.name());
            softly.assertThat(answer("SELECT " + doc.example()))
                    .as(doc.example())
                    .isEqualTo(doc.result());
        }));
    }

    @Test
    void everyFunctionHasItsOwnText() {
        assertThat(DOCS.stream().map(FunctionDoc::summary).filter(text -> !text.startsWith("Another name for ")))
                .doesNotHaveDuplicates();
        assertThat(DOCS).extracting(FunctionDoc::example).doesNotHaveDuplicates();
    }

    @Test
    void describeShowsTheTextAndTheExample() {
        assertThat(answer("DESCRIBE FUNCTION LPAD"))
                .isEqualTo("Function: lpad; Usage: lpad(str, len[, pad]); "
                        + "Description: A string padded at its start, or cut, to a length.; "
                        + "Example: SELECT lpad('42', 5, '0'); Result: 00042");
    }

    @Test
    void thePageListsEveryFunction() throws IOException {
        Path file = Path.of(System.getProperty("skep.root"), "docs", "functions.md");
        String stored = Files.readString(file);
        assertThat(stored).contains(MARK);
        StringBuilder page = new StringBuilder(stored.substring(0, stored.indexOf(MARK)) + MARK + "\n");
        Map<String, List<FunctionDoc>> families = byFamily();
        families.keySet()
                .forEach(title -> page.append("- [%s](#%s)\n"
                        .formatted(title, title.toLowerCase(Locale.ROOT).replace(' ', '-'))));
        families.forEach((title, docs) -> {
            page.append("\n## " + title + "\n\n| function | gives | example | result |\n| --- | --- | --- | --- |\n");
            docs.stream()
                    .sorted(Comparator.comparing(FunctionDoc::name))
                    .forEach(doc -> page.append("| `%s` | %s | `%s` | `%s` |\n"
                            .formatted(
                                    cell(doc.usage()), cell(doc.summary()), cell(doc.example()), cell(doc.result()))));
        });
        if (Boolean.getBoolean("skep.rewriteDocs")) {
            Files.writeString(file, page);
        }
        assertThat(file)
                .as("run the tests with -Dskep.rewriteDocs")
                .usingCharset(StandardCharsets.UTF_8)
                .hasContent(page.toString());
    }

    private static Map<String, List<FunctionDoc>> byFamily() {
        Map<String, List<FunctionDoc>> families = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Family family : BuiltInFunctions.families()) {
            families.computeIfAbsent(heading(family.title()), title -> new ArrayList<>())
                    .addAll(family.docs());
        }
        for (SpecialForm form : SpecialForm.values()) {
            families.computeIfAbsent(heading(form.family().title()), title -> new ArrayList<>())
                    .add(form.doc());
        }
        return families;
    }

    private static String heading(String title) {
        return Character.toUpperCase(title.charAt(0)) + title.substring(1) + " functions";
    }

    private String answer(String sql) {
        try {
            return skep.run(sql).stream()
                    .map(row -> row.stream()
                            .map(cell -> cell == null ? "NULL" : cell)
                            .collect(Collectors.joining(", ")))
                    .collect(Collectors.joining("; "));
        } catch (SQLException e) {
            return e.getMessage();
        }
    }

    private static String cell(String text) {
        return text.replace("|", "\\|");
    }
}
