package dev.skep.engine.command.inspect;

import dev.skep.engine.analysis.Analyzer;
import dev.skep.engine.command.context.Command;
import dev.skep.engine.command.context.Listing;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.Suggestions;
import dev.skep.engine.function.FunctionCatalog;
import dev.skep.engine.function.FunctionDoc;
import dev.skep.engine.function.builtin.BuiltInFunctions;
import dev.skep.engine.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** SHOW FUNCTIONS and DESCRIBE FUNCTION. */
final class FunctionCommands {
    private FunctionCommands() {}

    static Command show(Statement.ShowFunctions statement, FunctionCatalog catalog) {
        return ShowCommands.names(
                "function", statement.pattern(), () -> statement.userOnly() ? userNames(catalog) : names(catalog));
    }

    static Command describe(Statement.DescribeFunction statement, FunctionCatalog catalog) {
        List<FunctionDoc> forms = Analyzer.functionDocs(catalog).stream()
                .filter(known -> known.name().equalsIgnoreCase(statement.name()))
                .toList();
        if (forms.isEmpty()) {
            throw Condition.UNRESOLVED_ROUTINE.error("There is no function `" + statement.name() + "`."
                    + Suggestions.didYouMean(statement.name(), names(catalog)));
        }
        List<String> lines = new ArrayList<>(List.of("Function: " + forms.get(0).name()));
        for (FunctionDoc doc : forms) {
            lines.add("Usage: " + doc.usage());
            lines.add("Description: " + doc.summary());
            if (!doc.example().isEmpty()) {
                lines.add("Example: SELECT " + doc.example());
                lines.add("Result: " + doc.result());
            }
        }
        return new Listing(
                Listing.strings("function_desc"), () -> lines.stream().map(Listing::row));
    }

    private static List<String> names(FunctionCatalog catalog) {
        return Analyzer.functionDocs(catalog).stream()
                .map(FunctionDoc::name)
                .distinct()
                .toList();
    }

    private static List<String> userNames(FunctionCatalog catalog) {
        return catalog.docs().stream()
                .map(FunctionDoc::name)
                .filter(name -> BuiltInFunctions.CATALOG.find(name) == null)
                .sorted()
                .toList();
    }
}
