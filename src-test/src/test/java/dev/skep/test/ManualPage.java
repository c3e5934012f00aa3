package dev.skep.test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Markdown page, read for its fenced blocks, its links and the anchors of its headings. */
record ManualPage(Path file, List<Block> blocks, List<Link> links, Set<String> anchors) {
    private static final Pattern DIRECTIVE = Pattern.compile("<!-- (file|fails|needs): (.*?) -->");
    private static final Pattern HEADING = Pattern.compile("#+ (.*)");
    private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");

    /**
     * @param line that of the opening fence, from 1
     * @param directives the comments just before the block, such as {@code <!-- fails: CONDITION -->}
     * @param followsBlock whether only blank lines lie between it and the block before
     */
    record Block(int line, String language, String text, Map<String, String> directives, boolean followsBlock) {}

    record Link(int line, String target) {}

    static ManualPage read(Path file) throws IOException {
        ManualPage page = new ManualPage(file, new ArrayList<>(), new ArrayList<>(), new HashSet<>());
        List<String> lines = Files.readAllLines(file);
        Map<String, String> directives = new HashMap<>();
        boolean followsBlock = false;
        int next = 0;
        while (next < lines.size()) {
            String line = lines.get(next++);
            Matcher directive = DIRECTIVE.matcher(line.strip());
            if (line.strip().startsWith("```")) {
                int fence = next;
                int indent = line.indexOf('`');
                StringBuilder text = new StringBuilder();
                for (; next < lines.size() && !lines.get(next).strip().equals("```"); next++) {
                    String content = lines.get(next);
                    text.append(content.substring(Math.min(indent, content.length())))
                            .append('\n');
                }
                if (next++ == lines.size()) {
                    throw new AssertionError(page.at(fence) + ": the block is not closed");
                }
                page.blocks.add(new Block(
                        fence, line.strip().substring(3), text.toString(), Map.copyOf(directives), followsBlock));
                directives.clear();
                followsBlock = true;
            } else if (directive.matches()) {
                directives.put(directive.group(1), directive.group(2));
                followsBlock = false;
            } else if (!line.isBlank()) {
                if (!directives.isEmpty()) {
                    throw new AssertionError(page.at(next) + ": no block follows " + directives);
                }
                page.readProse(line, next);
                followsBlock = false;
            }
        }
        return page;
    }

    private void readProse(String line, int number) {
        Matcher heading = HEADING.matcher(line);
        if (heading.matches()) {
            // GitHub's rule, which numbers a repeated heading.
            String base = heading.group(1)
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\p{L}\\p{N}_ -]", "")
                    .replace(' ', '-');
            String anchor = base;
            for (int repeat = 1; !anchors.add(anchor); repeat++) {
                anchor = base + "-" + repeat;
            }
        }
        LINK.matcher(line.replaceAll("`[^`]*`", ""))
                .results()
                .forEach(link -> links.add(new Link(number, link.group(1))));
    }

    String at(int line) {
        return file.getFileName() + ":" + line;
    }
}
