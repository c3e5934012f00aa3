package dev.skep.engine.analysis.context;

import dev.skep.connector.Table;
import dev.skep.engine.config.StoreAssignmentPolicy;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.function.FunctionCatalog;
import dev.skep.engine.function.FunctionContext;
import dev.skep.engine.sql.Name;
import java.util.List;
import java.util.Map;

/** What analysis needs to know of a session and its statement. */
public interface AnalysisContext {
    /**
     * Finds a table, a view, or the files of {@code format.`path`}; throws TABLE_OR_VIEW_NOT_FOUND if there is none.
     *
     * @param options those of {@code FROM t WITH (key = 'value')}
     */
    ResolvedRelation resolve(Name name, Map<String, String> options);

    /** The files of {@code read_files(path, option => value, ...)}. */
    Table readFiles(String path, Map<String, String> options);

    /** The functions that calls may name: the built-in ones, and after them any that the session or a database adds. */
    FunctionCatalog functions();

    /** Holds the SQL mode in which expressions are bound. */
    FunctionContext functionContext();

    StoreAssignmentPolicy storeAssignmentPolicy();

    /** The values of the statement's {@code ?} markers, in order. */
    List<Literal> parameters();
}
