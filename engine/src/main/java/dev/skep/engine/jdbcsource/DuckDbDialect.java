package dev.skep.engine.jdbcsource;

import dev.skep.connector.DataType;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** DuckDB, whose driver gives no SQLStates and reports several scalar types as OTHER. */
final class DuckDbDialect extends Dialect {
    @Override
    Map<String, String> driverDefaults() {
        return Map.of("jdbc_stream_results", "true");
    }

    @Override
    @Nullable
    DataType typeOf(SourceColumn column, boolean preferNtz) {
        return switch (column.typeName()) {
            case "hugeint", "uhugeint" -> new DataType.DecimalType(38, 0);
            case "ubigint" -> new DataType.DecimalType(20, 0);
            case "float" -> DataType.FLOAT;
            case "uinteger" -> DataType.BIGINT;
            case "usmallint" -> DataType.INT;
            default -> column.jdbcType() == Types.OTHER ? DataType.STRING : super.typeOf(column, preferNtz);
        };
    }

    /** Its foreign keys never cascade, and it has no triggers. */
    @Override
    void requireEmptiesAlone(Link link, TableName table, JdbcOptions options) {}

    @Override
    boolean isMissingTable(SQLException error) {
        return String.valueOf(error.getMessage()).contains("Catalog Error: Table with name");
    }
}
