package dev.skep.jdbc.type;

import dev.skep.connector.DataType;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.sql.parser.SqlParser;
import java.util.Locale;

/** Reads the names that JDBC programs give to types: Spark's, and the standard's. */
public final class JdbcTypeNames {
    private JdbcTypeNames() {}

    public static DataType parse(String name) {
        return switch (name.strip().toUpperCase(Locale.ROOT).replaceFirst("^SQL_", "")) {
            case "CHAR", "VARCHAR", "LONGVARCHAR", "NCHAR", "NVARCHAR", "LONGNVARCHAR", "CLOB", "NCLOB", "TEXT" ->
                DataType.STRING;
            case "VARBINARY", "LONGVARBINARY", "BLOB" -> DataType.BINARY;
            case "BIT" -> DataType.BOOLEAN;
            case "DOUBLE PRECISION" -> DataType.DOUBLE;
            // Spark's DECIMAL has no fraction, which would round every value.
            case "DECIMAL", "NUMERIC" -> new DataType.DecimalType(38, 18);
            default -> Coercion.unbounded(SqlParser.parseDataType(name.strip().replaceFirst("(?i)^SQL_", "")));
        };
    }
}
