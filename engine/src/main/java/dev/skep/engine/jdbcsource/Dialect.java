package dev.skep.engine.jdbcsource;

import dev.skep.connector.ConnectorException;
import dev.skep.connector.DataType;
import dev.skep.connector.DataType.BoundedString;
import dev.skep.connector.DataType.DecimalType;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What differs between databases. This one assumes only JDBC and standard SQL. */
class Dialect {
    /** With no sign of a writer's life, only age shows that it is dead. */
    private static final Duration ABANDONED_AFTER = Duration.ofDays(7);

    private static final int LONGEST_BOUND = 10 << 20;

    /** The scale by which Oracle says that a number's point may lie anywhere. */
    private static final int FLOATING_SCALE = -127;

    static Dialect of(String url) {
        if (url.startsWith("jdbc:postgresql:")) {
            return new PostgresDialect();
        }
        if (url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:")) {
            return new MySqlDialect(url.startsWith("jdbc:mysql:"));
        }
        return url.startsWith("jdbc:duckdb:") ? new DuckDbDialect() : new Dialect();
    }

    Map<String, String> driverDefaults() {
        return Map.of();
    }

    /** What each new connection runs, before the table's own sessionInitStatement. */
    List<String> sessionStatements() {
        return List.of();
    }

    /** How a query asks for a column's values. */
    String selected(SourceColumn column) {
        return quote(column.name());
    }

    ValueReader reader(DataType type, SourceColumn column, ZoneId zone) {
        return ValueReader.of(type, column, zone);
    }

    String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Spark's type for a column, or null if it has none. */
    @Nullable
    DataType typeOf(SourceColumn column, boolean preferNtz) {
        int length = column.precision();
        return switch (column.jdbcType()) {
            case Types.BIT, Types.BOOLEAN -> DataType.BOOLEAN;
            case Types.TINYINT, Types.SMALLINT -> DataType.INT;
            case Types.INTEGER -> column.signed() ? DataType.INT : DataType.BIGINT;
            case Types.BIGINT -> column.signed() ? DataType.BIGINT : new DecimalType(20, 0);
            case Types.FLOAT, Types.REAL, Types.DOUBLE -> DataType.DOUBLE;
            case Types.NUMERIC, Types.DECIMAL ->
                column.scale() == FLOATING_SCALE ? floating(column) : decimal(length, column.scale());
            case Types.CHAR, Types.VARCHAR ->
                length > 0 && length <= LONGEST_BOUND
                        ? new BoundedString(length, column.jdbcType() == Types.CHAR)
                        : DataType.STRING;
            case Types.LONGVARCHAR,
                    Types.NCHAR,
                    Types.NVARCHAR,
                    Types.LONGNVARCHAR,
                    Types.CLOB,
                    Types.NCLOB,
                    Types.SQLXML,
                    Types.ROWID,
                    Types.REF,
                    Types.STRUCT -> DataType.STRING;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> DataType.BINARY;
            case Types.DATE -> DataType.DATE;
            case Types.TIME, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE ->
                preferNtz && !column.hasZone() ? DataType.TIMESTAMP_NTZ : DataType.TIMESTAMP;
            default -> null;
        };
    }

    /** A FLOAT's precision counts bits, and a plain NUMBER has none. */
    private static DataType floating(SourceColumn column) {
        return column.precision() > 0 ? DataType.DOUBLE : decimal(0, 0);
    }

    /** Past 38 digits, those of the fraction go first. */
    static DecimalType decimal(int precision, int scale) {
        if (precision <= 0) {
            return new DecimalType(DecimalType.MAX_PRECISION, 18);
        }
        int whole = Math.min(Math.max(precision - scale, 0), DecimalType.MAX_PRECISION);
        int fraction = Math.min(Math.max(scale, 0), DecimalType.MAX_PRECISION - whole);
        return new DecimalType(whole + fraction, fraction);
    }

    /** The type of a column that Skep creates. */
    String declaration(DataType type) {
        return switch (type.kind()) {
            case BOOLEAN, SMALLINT, BIGINT, DATE, DECIMAL -> type.toString();
            case TINYINT -> "smallint";
            case INT -> "integer";
            case FLOAT -> "real";
            case DOUBLE -> "double precision";
            case STRING -> type instanceof BoundedString ? type.toString() : "text";
            case BINARY -> "blob";
            case TIMESTAMP, TIMESTAMP_NTZ -> "timestamp";
            default ->
                throw ConnectorException.unsupported("The database has no type for " + type + ". Cast the column.");
        };
    }

    int arrayDimensions(Link link, JdbcOptions options, SourceColumn column) throws SQLException {
        return 1;
    }

    /** Whether the database orders a column's values as Skep does. Text is decided apart. */
    boolean ordersAlike(SourceColumn column, DataType type) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT -> true;
            case DECIMAL -> column.precision() > 0 && ((DecimalType) type).scale() >= column.scale();
            case DATE -> column.typeName().equals("date");
            default -> false;
        };
    }

    boolean testsNullAlike(SourceColumn column) {
        return true;
    }

    /** Whether a column is unpadded text, and not an enum or the like, which refuses unknown values. */
    boolean isPlainText(SourceColumn column) {
        return column.jdbcType() == Types.VARCHAR
                && (column.typeName().startsWith("varchar") || column.typeName().equals("text"));
    }

    /** What makes text compare by its bytes in UTF-8, if anything is known to. */
    Optional<String> binaryCollation(Link link) throws SQLException {
        return Optional.empty();
    }

    /** Names a snapshot that other connections can share while this one's transaction lasts. */
    Optional<String> exportSnapshot(Link link) throws SQLException {
        return Optional.empty();
    }

    void importSnapshot(Link link, String snapshot) throws SQLException {}

    /** The fetch size that makes the driver stream, when the table gives none. */
    int firstFetchSize() {
        return 1000;
    }

    /** Whether the fetch size of an open result can follow the width of its rows. */
    boolean adaptsFetchSize() {
        return false;
    }

    /** Whether closing a result would first read all the rest of it. */
    boolean drainsOnClose() {
        return false;
    }

    void cancel(Connection connection, Statement statement) throws SQLException {
        statement.cancel();
    }

    long update(PreparedStatement statement) throws SQLException {
        return statement.executeLargeUpdate();
    }

    /** Binds a value that is not NULL. */
    void bind(PreparedStatement statement, int index, Object value, SourceColumn column, ZoneId zone)
            throws SQLException {
        if (value instanceof List<?> || value instanceof Map<?, ?>) {
            throw ConnectorException.unsupported(
                    "Skep cannot write the nested column `" + column.name() + "` to this database.");
        }
        statement.setObject(index, Times.forColumn(value, column, zone));
    }

    void bindNull(PreparedStatement statement, int index, SourceColumn column) throws SQLException {
        statement.setNull(index, column.jdbcType());
    }

    boolean isMissingTable(SQLException error) {
        return Set.of("42P01", "42S02", "42S04", "42X05", "42704").contains(String.valueOf(error.getSQLState()));
    }

    String createStaging() {
        return "CREATE TABLE ";
    }

    /** The name of the table's storage engine, if that cannot roll back. */
    Optional<String> engineWithoutTransactions(Link link, TableName table) throws SQLException {
        return Optional.empty();
    }

    /** Throws if {@link #empty} would reach the rows of other tables. */
    void requireEmptiesAlone(Link link, TableName table, JdbcOptions options) throws SQLException {
        TableName.Stored name = table.stored(link);
        Set<String> referrers = new TreeSet<>();
        try (ResultSet keys =
                link.connection().getMetaData().getExportedKeys(name.catalog(), name.schema(), name.table())) {
            while (keys.next()) {
                String referrer = keys.getString("FKTABLE_NAME");
                boolean isOwn = referrer.equals(keys.getString("PKTABLE_NAME"))
                        && Objects.equals(keys.getString("FKTABLE_SCHEM"), keys.getString("PKTABLE_SCHEM"));
                int rule = keys.getInt("DELETE_RULE");
                if (!isOwn
                        && rule != DatabaseMetaData.importedKeyNoAction
                        && rule != DatabaseMetaData.importedKeyRestrict) {
                    referrers.add(referrer);
                }
            }
        }
        Refusals.ifCascading(table, List.copyOf(referrers));
    }

    /** Empties a table within the transaction. TRUNCATE would commit it in many databases. */
    void empty(Link link, TableName table, JdbcOptions options) throws SQLException {
        link.update("DELETE FROM " + table);
    }

    /** Shows, while the link's transaction lasts, that a staging table's writer lives; false if nothing can. */
    boolean holdStaging(Link link, StagingName name) throws SQLException {
        return false;
    }

    /** The qualified names of the staging tables whose writers are dead. */
    List<String> abandonedStaging(Link link) throws SQLException {
        List<String> found = new ArrayList<>();
        Connection connection = link.connection();
        String prefix = connection.getMetaData().storesUpperCaseIdentifiers()
                ? StagingName.PREFIX.toUpperCase(Locale.ROOT)
                : StagingName.PREFIX;
        Instant limit = Instant.now().minus(ABANDONED_AFTER);
        try (ResultSet tables = connection.getMetaData().getTables(connection.getCatalog(), null, prefix + "%", null)) {
            while (tables.next()) {
                String schema = tables.getString("TABLE_SCHEM");
                String table = tables.getString("TABLE_NAME");
                if (StagingName.in(table)
                        .filter(name -> name.created().isBefore(limit))
                        .isPresent()) {
                    found.add((schema == null ? "" : quote(schema) + ".") + quote(table));
                }
            }
        }
        return found;
    }
}
