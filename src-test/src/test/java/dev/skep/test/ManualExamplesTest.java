package dev.skep.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.skep.engine.error.SkepException;
import dev.skep.engine.sql.parser.ScriptStatement;
import dev.skep.engine.sql.parser.SqlParser;
import dev.skep.test.ManualPage.Block;
import dev.skep.test.ManualPage.Link;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the {@code sql} blocks of README.md and of each page in docs, in order, on a new warehouse for each page, and
 * follows their links. {@code -Dskep.page=tables} chooses one page.
 *
 * <p>A {@code text} block right after an {@code sql} block is the result of its last statement, with the rows in their
 * order if the statement has an ORDER BY. Paths below {@code /data/} lie in the test's directory. A comment before a
 * block may say {@code file: PATH} to write the block there, {@code fails: CONDITION} for its last statement, or
 * {@code needs: SERVICE} to have it only parsed.
 */
class ManualExamplesTest {
    private static final Path ROOT = Path.of(System.getProperty("skep.root"));
    private static final Pattern DATA = Pattern.compile("(?<![\\w/.-])/data/");
    private static final Pattern ORDERED = Pattern.compile("(?i)\\bORDER\\s+BY\\b");

    @TempDir
    Path directory;

    @TestFactory
    Stream<DynamicTest> examplesRun() throws IOException {
        return pages().map(file -> dynamicTest(name(file), () -> runPage(ManualPage.read(file))));
    }

    @TestFactory
    Stream<DynamicTest> linksResolve() throws IOException {
        return pages().map(file -> dynamicTest(name(file), () -> checkLinks(ManualPage.read(file))));
    }

    private static Stream<Path> pages() throws IOException {
        String chosen = System.getProperty("skep.page", "").replace(".md", "");
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            List<Path> pages = Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted())
                    .filter(file -> file.toString().endsWith(".md"))
                    .filter(file -> chosen.isEmpty() || name(file).equals(chosen))
                    .toList();
            assertThat(pages).as("the pages named " + chosen).isNotEmpty();
            return pages.stream();
        }
    }

    private static String name(Path file) {
        return file.getFileName().toString().replace(".md", "");
    }

    private static void checkLinks(ManualPage page) throws IOException {
        List<String> broken = new ArrayList<>();
        for (Link link : page.links()) {
            if (link.target().matches("[a-z]+:.*")) {
                continue;
            }
            String[] parts = link.target().split("#", 2);
            Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
            if (!Files.exists(target)
                    || (parts.length > 1 && !ManualPage.read(target).anchors().contains(parts[1]))) {
                broken.add(page.at(link.line()) + " " + link.target());
            }
        }
        assertThat(broken).as("broken links").isEmpty();
    }

    private void runPage(ManualPage page) throws IOException, SQLException {
        String data = directory.resolve(name(page.file())).toString().replace('\\', '/') + "/";
        try (Connection connection = DriverManager.getConnection("jdbc:skep:" + data + "warehouse;timeZone=UTC")) {
            List<Block> blocks = page.blocks();
            for (int i = 0; i < blocks.size(); i++) {
                Block block = blocks.get(i);
                String text = DATA.matcher(block.text()).replaceAll(Matcher.quoteReplacement(data));
                String file = block.directives().get("file");
                if (file != null) {
                    assertThat(file).as(page.at(block.line())).startsWith("/data/");
                    Path target = Path.of(data, file.substring("/data/".length()));
                    Files.createDirectories(target.getParent());
                    Files.writeString(target, text);
                } else if (block.language().equals("sql")) {
                    List<String> result = runBlock(connection, page, block, text);
                    if (i + 1 < blocks.size() && isResult(blocks.get(i + 1))) {
                        checkResult(page, block, blocks.get(i + 1), result, data);
                    }
                }
            }
        }
    }

    private static boolean isResult(Block block) {
        return block.followsBlock() && block.language().equals("text");
    }

    /** Gives the lines of the last statement's result. */
    private static List<String> runBlock(Connection connection, ManualPage page, Block block, String text) {
        List<ScriptStatement> statements = SqlParser.splitScript(text);
        List<String> result = List.of();
        for (int i = 0; i < statements.size(); i++) {
            String sql = statements.get(i).sql();
            String where = page.at(block.line() + statements.get(i).line()) + ": " + sql;
            String condition = i == statements.size() - 1 ? block.directives().get("fails") : null;
            try {
                if (block.directives().containsKey("needs")) {
                    SqlParser.parse(sql);
                } else {
                    result = run(connection, sql);
                }
            } catch (SQLException | SkepException e) {
                if (condition != null && String.valueOf(e.getMessage()).matches("(?s)\\[" + condition + "[.\\]].*")) {
                    return List.of();
                }
                throw new AssertionError(where + "\nfailed with " + e.getMessage(), e);
            }
            if (condition != null) {
                throw new AssertionError(where + "\ndid not fail with " + condition);
            }
        }
        return result;
    }

    private static List<String> run(Connection connection, String sql) throws SQLException {
        List<String> lines = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
                ResultSet rows = statement.getResultSet();
                String[] cells = new String[rows.getMetaData().getColumnCount()];
                for (int i = 0; i < cells.length; i++) {
                    cells[i] = rows.getMetaData().getColumnLabel(i + 1);
                }
                lines.add(String.join(" | ", cells));
                while (rows.next()) {
                    for (int i = 0; i < cells.length; i++) {
                        cells[i] = Objects.requireNonNullElse(rows.getString(i + 1), "NULL");
                    }
                    lines.add(String.join(" | ", cells));
                }
            }
        }
        return lines;
    }

    private static void checkResult(ManualPage page, Block sql, Block shown, List<String> result, String data) {
        if (sql.directives().containsKey("needs") || sql.directives().containsKey("fails")) {
            return;
        }
        List<ScriptStatement> statements = SqlParser.splitScript(sql.text());
        String last = statements.get(statements.size() - 1).sql();
        boolean ordered = ORDERED.matcher(last).find();
        List<String> expected = new ArrayList<>(shown.text().lines().toList());
        if (expected.size() > 1 && expected.get(1).matches("[-+| ]*--[-+| ]*")) {
            expected.remove(1);
        }
        assertThat(canonical(String.join("\n", result).replace(data, "/data/"), ordered))
                .as("%s: the result of %s", page.at(shown.line()), last)
                .isEqualTo(canonical(String.join("\n", expected), ordered));
    }

    /** Without padding and blank lines, and with the rows below the header sorted unless their order counts. */
    private static String canonical(String table, boolean ordered) {
        List<String> lines = table.lines()
                .filter(line -> !line.isBlank())
                .map(line ->
                        Arrays.stream(line.split("\\|", -1)).map(String::strip).collect(Collectors.joining(" | ")))
                .collect(Collectors.toCollection(ArrayList::new));
        if (!ordered && !lines.isEmpty()) {
            lines.subList(1, lines.size()).sort(null);
        }
        return String.join("\n", lines);
    }
}
