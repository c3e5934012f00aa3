package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.command.inspect.FunctionCommands;
import dev.skep.engine.function.FunctionDoc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Keeps {@code docs/functions.md} equal to the registry. With {@code -Dskep.rewriteDocs} it rewrites the page. */
class FunctionListTest {
    @Test
    void thePageListsEveryFunction() throws IOException {
        StringBuilder page = new StringBuilder("""
                # Functions

                Made from the registry by `FunctionListTest`. [SQL](sql.md#differences-from-spark) lists where they differ from Spark's.
                """);
        FunctionCommands.docs().stream()
                .collect(Collectors.groupingBy(FunctionDoc::family, TreeMap::new, Collectors.toList()))
                .forEach((family, docs) -> {
                    page.append("\n## ").append(family).append("\n\n| function | gives |\n| --- | --- |\n");
                    docs.forEach(doc -> page.append("| `%s(%s)` | %s |\n"
                            .formatted(cell(doc.name()), cell(doc.parameters()), cell(doc.summary()))));
                });
        Path file = Path.of(System.getProperty("skep.root"), "docs", "functions.md");
        if (Boolean.getBoolean("skep.rewriteDocs")) {
            Files.writeString(file, page);
        }

        assertThat(file).as("run the tests with -Dskep.rewriteDocs").hasContent(page.toString());
    }

    private static String cell(String text) {
        return text.replace("|", "\\|");
    }
}
