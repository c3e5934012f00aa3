package dev.skep.jdbc.parameter;

import dev.skep.connector.DataType;
import dev.skep.jdbc.error.SqlErrors;
import dev.skep.jdbc.result.SelfWrapper;
import dev.skep.jdbc.type.JdbcTypes;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;

/** The type of the column that each marker fills or is compared with; VOID where nothing tells. */
public record SkepParameterMetaData(List<DataType> types) implements ParameterMetaData, SelfWrapper {
    @Override
    public int getParameterCount() {
        return types.size();
    }

    @Override
    public boolean isSigned(int number) throws SQLException {
        return type(number).kind().isNumeric();
    }

    @Override
    public int getPrecision(int number) throws SQLException {
        return JdbcTypes.of(type(number)).precision();
    }

    @Override
    public int getScale(int number) throws SQLException {
        return JdbcTypes.scale(type(number));
    }

    @Override
    public int getParameterType(int number) throws SQLException {
        return JdbcTypes.of(type(number)).code();
    }

    @Override
    public String getParameterTypeName(int number) throws SQLException {
        return JdbcTypes.name(type(number));
    }

    @Override
    public String getParameterClassName(int number) throws SQLException {
        return JdbcTypes.of(type(number)).javaClass().getName();
    }

    @Override
    public int isNullable(int number) throws SQLException {
        type(number);
        return parameterNullable;
    }

    @Override
    public int getParameterMode(int number) throws SQLException {
        type(number);
        return parameterModeIn;
    }

    private DataType type(int number) throws SQLException {
        return types.get(SqlErrors.index(number, types.size(), "parameter"));
    }
}
