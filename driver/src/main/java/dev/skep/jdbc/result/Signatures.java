package dev.skep.jdbc.result;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.jdbc.type.JdbcTypes;
import java.sql.ResultSetMetaData;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;

/** Describes columns and parameters in Avatica's terms. */
public final class Signatures {
    private Signatures() {}

    public static Meta.Signature of(String sql, List<Field> columns, List<DataType> parameters) {
        return Meta.Signature.create(
                IntStream.range(0, columns.size())
                        .mapToObj(i -> column(i, columns.get(i)))
                        .toList(),
                sql,
                parameters.stream().map(Signatures::parameter).toList(),
                Meta.CursorFactory.LIST,
                null);
    }

    public static AvaticaParameter parameter(DataType type) {
        JdbcTypes.JdbcType jdbc = JdbcTypes.of(type);
        return new AvaticaParameter(
                type.kind().isNumeric(),
                jdbc.precision(),
                JdbcTypes.scale(type),
                jdbc.code(),
                JdbcTypes.name(type),
                jdbc.javaClass().getName(),
                "?");
    }

    private static ColumnMetaData column(int ordinal, Field field) {
        DataType type = field.type();
        JdbcTypes.JdbcType jdbc = JdbcTypes.of(type);
        boolean numeric = type.kind().isNumeric();
        int signAndPoint = 2;
        return new ColumnMetaData(
                ordinal,
                /* autoIncrement= */ false,
                /* caseSensitive= */ type.kind() == DataType.Kind.STRING,
                /* searchable= */ true,
                /* currency= */ false,
                ResultSetMetaData.columnNullable,
                /* signed= */ numeric,
                numeric ? jdbc.precision() + signAndPoint : jdbc.precision(),
                field.name(),
                field.name(),
                /* schemaName= */ "",
                jdbc.precision(),
                JdbcTypes.scale(type),
                /* tableName= */ "",
                /* catalogName= */ "",
                ColumnMetaData.scalar(jdbc.code(), JdbcTypes.name(type), ColumnMetaData.Rep.OBJECT),
                /* readOnly= */ true,
                /* writable= */ false,
                /* definitelyWritable= */ false,
                jdbc.javaClass().getName());
    }
}
