package dev.skep.jdbc.internal;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.BoundedString;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.Field;
import dev.skep.engine.catalog.ColumnDefinition;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableName;
import dev.skep.engine.commit.Tables;
import dev.skep.engine.session.Result;
import dev.skep.engine.session.Session;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.RowBuffer;
import java.sql.DatabaseMetaData;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The results of {@code DatabaseMetaData}, in which Skep's databases are schemas. */
final class CatalogListing {
    private static final String TABLE = "TABLE";
    private static final String VIEW = "VIEW";
    private static final List<DataType> TYPES = List.of(
            DataType.BOOLEAN,
            DataType.TINYINT,
            DataType.SMALLINT,
            DataType.INT,
            DataType.BIGINT,
            DataType.FLOAT,
            DataType.DOUBLE,
            new DecimalType(DecimalType.MAX_PRECISION, DecimalType.MAX_PRECISION),
            DataType.STRING,
            new BoundedString(Integer.MAX_VALUE, false),
            new BoundedString(Integer.MAX_VALUE, true),
            DataType.BINARY,
            DataType.DATE,
            DataType.TIMESTAMP,
            DataType.TIMESTAMP_NTZ);

    private final Session session;

    CatalogListing(Session session) {
        this.session = session;
    }

    Result catalogs() {
        return result("TABLE_CAT", Stream.of(row(Session.CATALOG)));
    }

    Result schemas(@Nullable String catalog, @Nullable String pattern) {
        return result("TABLE_SCHEM TABLE_CATALOG", databases(catalog, pattern).map(name -> row(name, Session.CATALOG)));
    }

    Result tableTypes() {
        return result("TABLE_TYPE", Stream.of(row(TABLE), row(VIEW)));
    }

    Result tables(
            @Nullable String catalog, @Nullable String schema, @Nullable String table, @Nullable List<String> types) {
        return result(
                "TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME SELF_REFERENCING_COL_NAME REF_GENERATION",
                definitions(catalog, schema, table)
                        .filter(found -> types == null || types.contains(typeOf(found)))
                        .sorted(Comparator.comparing(CatalogListing::typeOf))
                        .map(found -> row(
                                Session.CATALOG,
                                found.name().database(),
                                found.name().table(),
                                typeOf(found),
                                found.comment())));
    }

    Result columns(@Nullable String catalog, @Nullable String schema, @Nullable String table, @Nullable String column) {
        Predicate<String> wanted = matcher(column);
        return result(
                "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME #DATA_TYPE TYPE_NAME #COLUMN_SIZE #BUFFER_LENGTH #DECIMAL_DIGITS"
                        + " #NUM_PREC_RADIX #NULLABLE REMARKS COLUMN_DEF #SQL_DATA_TYPE #SQL_DATETIME_SUB #CHAR_OCTET_LENGTH"
                        + " #ORDINAL_POSITION IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE #SOURCE_DATA_TYPE"
                        + " IS_AUTOINCREMENT IS_GENERATEDCOLUMN",
                definitions(catalog, schema, table)
                        .flatMap(found -> IntStream.range(0, found.columns().size())
                                .filter(i -> wanted.test(found.columns().get(i).name()))
                                .mapToObj(i ->
                                        columnRow(found.name(), found.columns().get(i), i + 1))));
    }

    Result typeInfo() {
        return result(
                "TYPE_NAME #DATA_TYPE #PRECISION LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS #NULLABLE ?CASE_SENSITIVE #SEARCHABLE"
                        + " ?UNSIGNED_ATTRIBUTE ?FIXED_PREC_SCALE ?AUTO_INCREMENT LOCAL_TYPE_NAME #MINIMUM_SCALE #MAXIMUM_SCALE"
                        + " #SQL_DATA_TYPE #SQL_DATETIME_SUB #NUM_PREC_RADIX",
                TYPES.stream()
                        .sorted(Comparator.comparingInt(
                                type -> JdbcTypes.of(type).code()))
                        .map(CatalogListing::typeRow));
    }

    private static String typeOf(TableDefinition table) {
        return table.view() == null ? TABLE : VIEW;
    }

    private static List<@Nullable Object> columnRow(TableName table, ColumnDefinition column, int position) {
        DataType type = column.type();
        return row(
                Session.CATALOG,
                table.database(),
                table.table(),
                column.name(),
                JdbcTypes.of(type).code(),
                JdbcTypes.name(type),
                JdbcTypes.of(type).precision(),
                null,
                JdbcTypes.scale(type),
                type.kind().isNumeric() ? 10 : null,
                DatabaseMetaData.columnNullable,
                column.comment(),
                column.defaultSql(),
                null,
                null,
                null,
                position,
                "YES",
                null,
                null,
                null,
                null,
                "NO",
                "NO");
    }

    private static List<@Nullable Object> typeRow(DataType type) {
        boolean text = type.kind() == DataType.Kind.STRING;
        String parameters =
                type instanceof DecimalType ? "precision,scale" : type instanceof BoundedString ? "length" : null;
        return row(
                JdbcTypes.name(type),
                JdbcTypes.of(type).code(),
                JdbcTypes.of(type).precision(),
                text ? "'" : null,
                text ? "'" : null,
                parameters,
                DatabaseMetaData.typeNullable,
                text,
                DatabaseMetaData.typeSearchable,
                false,
                false,
                false,
                null,
                0,
                JdbcTypes.scale(type),
                null,
                null,
                type.kind().isNumeric() ? 10 : null);
    }

    private Stream<String> databases(@Nullable String catalog, @Nullable String pattern) {
        boolean ours = catalog == null || catalog.isEmpty() || catalog.equalsIgnoreCase(Session.CATALOG);
        return ours ? session.tables().catalog().databaseNames().stream().filter(matcher(pattern)) : Stream.empty();
    }

    private Stream<TableDefinition> definitions(
            @Nullable String catalog, @Nullable String schema, @Nullable String table) {
        Tables tables = session.tables();
        return databases(catalog, schema)
                .flatMap(database -> tables.list(database).stream()
                        .filter(matcher(table))
                        .flatMap(name -> tables.find(new TableName(database, name)).stream()));
    }

    private static Predicate<String> matcher(@Nullable String pattern) {
        String like = pattern == null ? "%" : pattern;
        StringBuilder regex = new StringBuilder();
        for (int i = 0; i < like.length(); i++) {
            char c = like.charAt(i);
            if (c == '%' || c == '_') {
                regex.append(c == '%' ? ".*" : ".");
            } else {
                regex.append(Pattern.quote(String.valueOf(c == '\\' && i + 1 < like.length() ? like.charAt(++i) : c)));
            }
        }
        return Pattern.compile(regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.DOTALL)
                .asMatchPredicate();
    }

    private static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }

    /** In {@code names}, # marks an integer column and ? a boolean one. A short row ends in NULLs. */
    private Result result(String names, Stream<List<@Nullable Object>> rows) {
        List<Field> columns = Arrays.stream(names.split(" ", -1))
                .map(name -> switch (name.charAt(0)) {
                    case '#' -> new Field(name.substring(1), DataType.INT);
                    case '?' -> new Field(name.substring(1), DataType.BOOLEAN);
                    default -> new Field(name, DataType.STRING);
                })
                .toList();
        RowBuffer buffer = new RowBuffer(Field.types(columns));
        rows.forEach(row -> buffer.addRow(Arrays.asList(Arrays.copyOf(row.toArray(), columns.size()))));
        return new Result(columns, BatchStream.of(List.of(buffer.build())), 0, session.zone());
    }
}
