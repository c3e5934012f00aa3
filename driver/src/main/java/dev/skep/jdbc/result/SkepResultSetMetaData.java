package dev.skep.jdbc.result;

import dev.skep.jdbc.error.SqlErrors;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import org.apache.calcite.avatica.ColumnMetaData;

/** A result's columns. Avatica's own class answers a wrong number with an unchecked exception. */
public record SkepResultSetMetaData(List<ColumnMetaData> columns) implements ResultSetMetaData, SelfWrapper {
    @Override
    public int getColumnCount() {
        return columns.size();
    }

    @Override
    public boolean isAutoIncrement(int number) throws SQLException {
        return column(number).autoIncrement;
    }

    @Override
    public boolean isCaseSensitive(int number) throws SQLException {
        return column(number).caseSensitive;
    }

    @Override
    public boolean isSearchable(int number) throws SQLException {
        return column(number).searchable;
    }

    @Override
    public boolean isCurrency(int number) throws SQLException {
        return column(number).currency;
    }

    @Override
    public int isNullable(int number) throws SQLException {
        return column(number).nullable;
    }

    @Override
    public boolean isSigned(int number) throws SQLException {
        return column(number).signed;
    }

    @Override
    public int getColumnDisplaySize(int number) throws SQLException {
        return column(number).displaySize;
    }

    @Override
    public String getColumnLabel(int number) throws SQLException {
        return column(number).label;
    }

    @Override
    public String getColumnName(int number) throws SQLException {
        return column(number).columnName;
    }

    @Override
    public String getSchemaName(int number) throws SQLException {
        return column(number).schemaName;
    }

    @Override
    public int getPrecision(int number) throws SQLException {
        return column(number).precision;
    }

    @Override
    public int getScale(int number) throws SQLException {
        return column(number).scale;
    }

    @Override
    public String getTableName(int number) throws SQLException {
        return column(number).tableName;
    }

    @Override
    public String getCatalogName(int number) throws SQLException {
        return column(number).catalogName;
    }

    @Override
    public int getColumnType(int number) throws SQLException {
        return column(number).type.id;
    }

    @Override
    public String getColumnTypeName(int number) throws SQLException {
        return column(number).type.name;
    }

    @Override
    public boolean isReadOnly(int number) throws SQLException {
        return column(number).readOnly;
    }

    @Override
    public boolean isWritable(int number) throws SQLException {
        return column(number).writable;
    }

    @Override
    public boolean isDefinitelyWritable(int number) throws SQLException {
        return column(number).definitelyWritable;
    }

    @Override
    public String getColumnClassName(int number) throws SQLException {
        return column(number).columnClassName;
    }

    private ColumnMetaData column(int number) throws SQLException {
        return columns.get(SqlErrors.index(number, columns.size(), "column"));
    }
}
