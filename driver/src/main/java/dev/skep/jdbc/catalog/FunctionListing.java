package dev.skep.jdbc.catalog;

import dev.skep.engine.analysis.Analyzer;
import dev.skep.engine.function.builtin.BuiltInFunctions;
import dev.skep.engine.session.Result;
import java.sql.DatabaseMetaData;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The built-in functions, which belong to no catalog or schema. */
public final class FunctionListing {
    private FunctionListing() {}

    public static Result functions(@Nullable String catalog, @Nullable String schema, @Nullable String pattern) {
        boolean asked = (catalog == null || catalog.isEmpty())
                && CatalogListing.matcher(schema).test("");
        Predicate<String> wanted = CatalogListing.matcher(pattern);
        return Listing.of(
                "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS #FUNCTION_TYPE SPECIFIC_NAME",
                Analyzer.functionDocs(BuiltInFunctions.CATALOG).stream()
                        .filter(doc -> asked && wanted.test(doc.name()))
                        .map(doc -> Listing.row(
                                null,
                                null,
                                doc.name(),
                                doc.usage() + ": " + doc.summary(),
                                DatabaseMetaData.functionResultUnknown,
                                doc.name())));
    }
}
