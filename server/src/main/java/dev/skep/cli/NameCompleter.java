package dev.skep.cli;

import dev.skep.engine.sql.parser.ScriptText;
import dev.skep.server.status.Display;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Completes keywords, functions, databases, tables, and the columns of the tables that the statement names. */
final class NameCompleter implements Completer {
    private static final Pattern PLAIN_NAME = Pattern.compile("\\w+");
    private static final Set<String> BEFORE_TABLE =
            Set.of("from", "join", "into", "table", "update", "describe", "optimize");

    private final Connection connection;
    private List<String> functions = List.of();

    NameCompleter(Connection connection) {
        this.connection = connection;
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        try {
            names(line).stream()
                    .filter(name -> Display.harmless(name).equals(name))
                    .distinct()
                    .forEach(name -> candidates.add(new Candidate(name, name, null, null, null, null, false)));
        } catch (SQLException e) {
            // The next statement will report a lost connection, where it does not spoil the line being typed.
        }
    }

    private List<String> names(ParsedLine line) throws SQLException {
        List<String> words = line.words().stream()
                .map(word -> word.replace("`", "").toLowerCase(Locale.ROOT))
                .toList();
        String previous = line.wordIndex() == 0 ? "" : words.get(line.wordIndex() - 1);
        List<String> databases = column(connection.getMetaData().getSchemas(), "TABLE_SCHEM");
        int dot = line.word().lastIndexOf('.');
        if (dot >= 0) {
            String qualifier = line.word().substring(0, dot);
            String database = qualifier.toLowerCase(Locale.ROOT);
            return (databases.contains(database) ? tables(database) : columns(words, databases))
                    .stream().map(name -> qualifier + "." + quoted(name)).toList();
        }
        List<String> names = new ArrayList<>(databases);
        if (previous.equals("use")) {
            return names;
        }
        names.addAll(tables(connection.getSchema()));
        boolean wantsTable = BEFORE_TABLE.contains(previous);
        if (!wantsTable) {
            names.addAll(columns(words, databases));
        }
        names.replaceAll(NameCompleter::quoted);
        if (!wantsTable) {
            boolean lowerCase = line.word().chars().anyMatch(Character::isLowerCase);
            Stream.concat(ScriptText.keywords().stream(), functions().stream())
                    .forEach(word ->
                            names.add(lowerCase ? word.toLowerCase(Locale.ROOT) : word.toUpperCase(Locale.ROOT)));
        }
        return names;
    }

    private List<String> columns(List<String> words, List<String> databases) throws SQLException {
        String current = connection.getSchema();
        List<String> tables = tables(current);
        List<String> columns = new ArrayList<>();
        for (String word : Set.copyOf(words)) {
            int dot = word.indexOf('.');
            String database = dot < 0 ? current : word.substring(0, dot);
            String table = word.substring(dot + 1);
            if (dot < 0 ? tables.contains(table) : databases.contains(database) && !table.isEmpty()) {
                columns.addAll(column(connection.getMetaData().getColumns(null, database, table, "%"), "COLUMN_NAME"));
            }
        }
        return columns;
    }

    private List<String> tables(String database) throws SQLException {
        return column(connection.getMetaData().getTables(null, database, "%", null), "TABLE_NAME");
    }

    private List<String> functions() throws SQLException {
        if (functions.isEmpty()) {
            try (Statement statement = connection.createStatement()) {
                functions = column(statement.executeQuery("SHOW FUNCTIONS"), "function").stream()
                        .filter(PLAIN_NAME.asMatchPredicate())
                        .toList();
            }
        }
        return functions;
    }

    private static String quoted(String name) {
        return PLAIN_NAME.matcher(name).matches() ? name : "`" + name.replace("`", "``") + "`";
    }

    private static List<String> column(ResultSet rows, String label) throws SQLException {
        try (rows) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(label));
            }
            return values;
        }
    }
}
