package dev.skep.benchmark;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** TPC-H's tables: the generator's text, and one Snappy Parquet file each, written once by DuckDB. */
record TpchData(Path directory) {
    Path text(String table) {
        return directory.resolve(table + ".tbl");
    }

    Path parquet(String table) {
        return directory.resolve(table + ".parquet");
    }

    /** Each column's name and SQL type. */
    static Map<String, String> columns(String table) {
        Map<String, String> columns = new LinkedHashMap<>();
        for (TpchColumn<?> column : TpchTable.getTable(table).getColumns()) {
            columns.put(
                    column.getColumnName(),
                    switch (column.getType().getBase()) {
                        case IDENTIFIER -> "BIGINT";
                        case INTEGER -> "INT";
                        case DATE -> "DATE";
                        case DOUBLE -> "DECIMAL(12,2)";
                        case VARCHAR -> "STRING";
                    });
        }
        return columns;
    }

    /** DuckDB's table function for a table's text. */
    String readText(String table) {
        String columns = columns(table).entrySet().stream()
                .map(column -> "'" + column.getKey() + "': '" + column.getValue() + "'")
                .collect(Collectors.joining(", "));
        return "read_csv('" + text(table) + "', delim = '|', header = false, auto_detect = false, columns = {" + columns
                + "})";
    }

    void generateIfMissing(String table, double scale) throws IOException, SQLException {
        if (Files.exists(parquet(table))) {
            return;
        }
        Files.createDirectories(directory);
        try (Writer out = Files.newBufferedWriter(text(table))) {
            for (TpchEntity row : TpchTable.getTable(table).createGenerator(scale, 1, 1)) {
                String line = row.toLine();
                out.write(line, 0, line.length() - "|".length());
                out.write('\n');
            }
        }
        Path unfinished = directory.resolve(table + ".tmp");
        try (Connection duckDb = DuckDbContender.connect();
                Statement statement = duckDb.createStatement()) {
            statement.execute("SET preserve_insertion_order = true");
            statement.execute(
                    "COPY (FROM " + readText(table) + ") TO '" + unfinished + "' (FORMAT parquet, COMPRESSION snappy)");
        }
        Files.move(unfinished, parquet(table));
    }
}
