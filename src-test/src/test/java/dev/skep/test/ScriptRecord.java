package dev.skep.test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One record of an {@code .slt} script. {@code src-test/sql/README.md} describes the format. */
record ScriptRecord(List<String> header, List<String> body, List<String> expected) {
    static final Pattern PATTERN = Pattern.compile("(?md)^[^#\\n].*(?:\\n.+)*");
    static final String DIRECTORY = "${dir}";
    static final String DIVIDER = "----";
    private static final Pattern ESCAPE = Pattern.compile("\\\\(u\\p{XDigit}{4}|[nrt\\\\])");

    static ScriptRecord parse(String text) {
        List<String> lines = text.lines().toList();
        int divider = lines.indexOf(DIVIDER);
        return new ScriptRecord(
                List.of(lines.get(0).split(" ", -1)),
                lines.subList(1, divider < 0 ? lines.size() : divider),
                divider < 0 ? List.of() : lines.subList(divider + 1, lines.size()));
    }

    /** The statements that run before a script's first record. */
    static List<String> preamble(Path directory) {
        return List.of("CREATE DATABASE c LOCATION '" + directory.resolve("c") + "'", "USE c");
    }

    static String row(List<String> values) {
        return values.stream().map(ScriptRecord::escape).collect(Collectors.joining("\t"));
    }

    String kind() {
        return header.get(0);
    }

    String sql() {
        return String.join("\n", body);
    }

    boolean isOrdered() {
        return header.equals(List.of("query", "ordered"));
    }

    /** What a {@code dirs} record finds. */
    List<String> dataDirectories(Path directory) throws IOException {
        return Warehouse.dataFilesIn(directory.resolve(header.get(1))).stream()
                .map(file -> Objects.toString(file.getParent(), "."))
                .distinct()
                .sorted()
                .toList();
    }

    /** What a {@code file} record does. */
    void writeFile(Path directory) throws IOException {
        Path file = directory.resolve(header.get(1));
        Files.createDirectories(file.getParent());
        Files.writeString(file, unescape(String.join("", body)));
    }

    private static String escape(@Nullable String value) {
        if (value == null) {
            return "NULL";
        }
        return value.isEmpty()
                ? "(empty)"
                : value.replace("\\", "\\\\")
                        .replace("\t", "\\t")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r");
    }

    private static String unescape(String text) {
        return ESCAPE.matcher(text)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1).startsWith("u")
                                ? Character.toString(
                                        HexFormat.fromHexDigits(escape.group(1).substring(1)))
                                : escape.group().translateEscapes()));
    }
}
