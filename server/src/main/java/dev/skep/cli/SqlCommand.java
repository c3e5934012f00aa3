package dev.skep.cli;

import dev.skep.engine.error.Condition;
import dev.skep.engine.sql.ScriptStatement;
import dev.skep.engine.sql.SqlParser;
import dev.skep.jdbc.internal.SkepUrl;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs scripts. Results go to standard output, and counts, warnings and errors to standard error. */
@Command(name = "sql", description = "Runs SQL statements in order, and stops at the first that fails.")
@SuppressWarnings("NullAway.Init")
final class SqlCommand implements Callable<Integer> {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "WAREHOUSE",
            description = "A directory, with any ;key=value settings, or a jdbc:skep: URL.")
    private String warehouse;

    @Option(names = "-f", paramLabel = "FILE", description = "A UTF-8 file of statements.")
    private List<Path> files = new ArrayList<>();

    @Option(names = "-e", paramLabel = "SQL", description = "Statements, run after those of any files.")
    private List<String> statements = new ArrayList<>();

    private record Script(String name, String text) {}

    @Override
    public Integer call() {
        List<Script> scripts = Stream.concat(
                        files.stream().map(this::read), statements.stream().map(sql -> new Script("-e", sql)))
                .toList();
        if (scripts.isEmpty()) {
            throw new ParameterException(spec.commandLine(), "Give statements with -e SQL or -f FILE.");
        }
        String place = "";
        try (Connection connection = DriverManager.getConnection(
                        warehouse.startsWith("jdbc:") ? warehouse : SkepUrl.PREFIX + warehouse);
                Statement statement = connection.createStatement()) {
            for (Script script : scripts) {
                for (ScriptStatement next : SqlParser.splitScript(script.text)) {
                    place = " in the statement at line " + next.line() + " of " + script.name;
                    run(statement, next.sql());
                }
            }
            return 0;
        } catch (SQLException e) {
            report("Error" + place + ": " + e.getMessage() + " SQLSTATE: " + e.getSQLState());
            return 1;
        }
    }

    private void run(Statement statement, String sql) throws SQLException {
        if (statement.execute(sql)) {
            try (ResultSet rows = statement.getResultSet()) {
                TablePrinter.print(rows, spec.commandLine().getOut());
            }
        } else if (statement.getLargeUpdateCount() > 0) {
            long count = statement.getLargeUpdateCount();
            report(count + (count == 1 ? " row" : " rows") + " affected");
        }
        for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            report("Warning: " + warning.getMessage());
        }
    }

    private void report(String line) {
        spec.commandLine().getOut().flush();
        PrintWriter err = spec.commandLine().getErr();
        err.println(line);
        err.flush();
    }

    private Script read(Path file) {
        try {
            String text = Files.readString(file);
            return new Script(file.toString(), text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text);
        } catch (CharacterCodingException e) {
            throw new ParameterException(spec.commandLine(), file + " is not UTF-8 text. Save it as UTF-8.");
        } catch (IOException e) {
            throw new ParameterException(
                    spec.commandLine(), Condition.io("read", file, e).detail());
        }
    }
}
