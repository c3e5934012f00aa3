package dev.skep.engine.command.inspect;

import dev.skep.engine.analysis.Analyzer;
import dev.skep.engine.command.context.Command;
import dev.skep.engine.command.context.Listing;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.Suggestions;
import dev.skep.engine.function.FunctionDoc;
import dev.skep.engine.function.FunctionRegistry;
import dev.skep.engine.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** SHOW FUNCTIONS and DESCRIBE FUNCTION, over the registry's functions and those that the analyser resolves itself. */
public final class FunctionCommands {
    private FunctionCommands() {}

    /** In order of name, each name once. */
    public static List<FunctionDoc> docs() {
        Map<String, FunctionDoc> byName = new TreeMap<>();
        Stream.concat(FunctionRegistry.docs().stream(), Analyzer.functionDocs().stream())
                .forEach(doc -> byName.putIfAbsent(doc.name(), doc));
        return List.copyOf(byName.values());
    }

    static Command show(Statement.ShowFunctions statement) {
        return ShowCommands.names(
                "function", statement.pattern(), statement.userOnly() ? List::of : FunctionCommands::names);
    }

    static Command describe(Statement.DescribeFunction statement) {
        FunctionDoc doc = docs().stream()
                .filter(known -> known.name().equalsIgnoreCase(statement.name()))
                .findFirst()
                .orElseThrow(() -> Condition.UNRESOLVED_ROUTINE.error("There is no function `" + statement.name() + "`."
                        + Suggestions.didYouMean(statement.name(), names())));
        return new Listing(
                Listing.strings("function_desc"),
                () -> Stream.of(Listing.row("Function: " + doc.name()), Listing.row("Usage: " + doc.usage())));
    }

    private static List<String> names() {
        return docs().stream().map(FunctionDoc::name).toList();
    }
}
