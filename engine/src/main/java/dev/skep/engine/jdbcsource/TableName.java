package dev.skep.engine.jdbcsource;

import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A database's table, named in that database's SQL.
 *
 * @param qualifier what comes before its own name, with the dot
 */
record TableName(String text, String qualifier) {
    private static final Pattern PART = Pattern.compile("(?:[\\p{L}\\p{N}_$#]++|\"(?:[^\"]|\"\")++\"|`(?:[^`]|``)++`)");
    private static final Pattern NAME = Pattern.compile("((?:" + PART + "\\.)*)" + PART);

    /** The name as the database's own catalog spells it. */
    record Stored(@Nullable String catalog, @Nullable String schema, String table) {}

    /** Empty if the text is a query or a join. */
    static Optional<TableName> parse(String text) {
        Matcher name = NAME.matcher(text);
        return name.matches() ? Optional.of(new TableName(text, name.group(1))) : Optional.empty();
    }

    Stored stored(Link link) throws SQLException {
        DatabaseMetaData meta = link.connection().getMetaData();
        List<String> parts = new ArrayList<>();
        for (Matcher part = PART.matcher(text); part.find(); ) {
            parts.add(unquoted(part.group(), meta));
        }
        String table = parts.remove(parts.size() - 1);
        String schema = null;
        if (meta.supportsSchemasInDataManipulation()) {
            schema = parts.isEmpty() ? link.connection().getSchema() : parts.remove(parts.size() - 1);
        }
        return new Stored(parts.isEmpty() ? link.connection().getCatalog() : parts.get(0), schema, table);
    }

    @Override
    public String toString() {
        return text;
    }

    private static String unquoted(String part, DatabaseMetaData meta) throws SQLException {
        String first = part.substring(0, 1);
        if (first.equals("\"") || first.equals("`")) {
            return part.substring(1, part.length() - 1).replace(first + first, first);
        }
        if (meta.storesUpperCaseIdentifiers()) {
            return part.toUpperCase(Locale.ROOT);
        }
        return meta.storesLowerCaseIdentifiers() ? part.toLowerCase(Locale.ROOT) : part;
    }
}
