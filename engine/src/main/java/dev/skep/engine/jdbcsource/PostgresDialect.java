package dev.skep.engine.jdbcsource;

import dev.skep.connector.DataType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** PostgreSQL: its own types, shared snapshots, and advisory locks that show which writers live. */
final class PostgresDialect extends Dialect {
    private static final String MAY_IDLE = "SET LOCAL idle_in_transaction_session_timeout = 0";

    /** A table and its partitions. */
    private static final String OWN =
            "WITH own AS (SELECT ?::regclass::oid UNION SELECT relid::oid FROM pg_partition_tree(?::regclass)) ";

    /** A bit of a trigger's type. */
    private static final int ON_DELETE = 8;

    /** The driver reports a negative scale as its lowest 11 bits. */
    private static final int SCALES = 1 << 11;

    /** A statement that the server has prepared returns binary values, some of which the driver spells otherwise. */
    @Override
    Map<String, String> driverDefaults() {
        return Map.of("reWriteBatchedInserts", "true", "prepareThreshold", "0", "ApplicationName", "Skep");
    }

    @Override
    @Nullable
    DataType typeOf(SourceColumn column, boolean preferNtz) {
        return switch (column.jdbcType()) {
            case Types.SMALLINT -> DataType.SMALLINT;
            case Types.INTEGER -> DataType.INT;
            case Types.BIGINT -> DataType.BIGINT;
            case Types.REAL -> DataType.FLOAT;
            case Types.DOUBLE -> column.typeName().equals("money") ? DataType.STRING : DataType.DOUBLE;
            case Types.NUMERIC ->
                decimal(column.precision(), column.scale() >= SCALES / 2 ? column.scale() - SCALES : column.scale());
            case Types.BIT ->
                column.typeName().equals("bit") && column.precision() != 1 ? DataType.BINARY : DataType.BOOLEAN;
            case Types.OTHER, Types.DISTINCT -> DataType.STRING;
            case Types.ARRAY -> new DataType.ArrayType(Objects.requireNonNull(typeOf(column.element(), preferNtz)));
            default -> super.typeOf(column, preferNtz);
        };
    }

    @Override
    String declaration(DataType type) {
        return switch (type.kind()) {
            case BINARY -> "bytea";
            case TIMESTAMP -> "timestamptz";
            case ARRAY -> declaration(((DataType.ArrayType) type).element()) + "[]";
            default -> super.declaration(type);
        };
    }

    /** A column's type does not fix its dimensions, so the first rows decide. */
    @Override
    int arrayDimensions(Link link, JdbcOptions options, SourceColumn column) throws SQLException {
        return link.query(options.select("array_ndims(" + quote(column.name()) + ")") + "LIMIT 1000").stream()
                .filter(Objects::nonNull)
                .findFirst()
                .map(Integer::parseInt)
                .orElse(1);
    }

    /** As in Spark, NaN equals itself and is greater than all else. An oid compares modulo 2^32. */
    @Override
    boolean ordersAlike(SourceColumn column, DataType type) {
        return switch (column.typeName()) {
            case "bool", "float4", "float8", "timestamp", "timestamptz" -> true;
            case "oid" -> false;
            default -> super.ordersAlike(column, type);
        };
    }

    @Override
    Optional<String> binaryCollation(Link link) throws SQLException {
        return link.query("SHOW server_encoding").contains("UTF8") ? Optional.of(" COLLATE \"C\"") : Optional.empty();
    }

    @Override
    Optional<String> exportSnapshot(Link link) throws SQLException {
        link.update("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        link.update(MAY_IDLE);
        return Optional.of(link.query("SELECT pg_export_snapshot()").get(0));
    }

    @Override
    void importSnapshot(Link link, String snapshot) throws SQLException {
        link.update("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        link.update("SET TRANSACTION SNAPSHOT '" + snapshot.replace("'", "''") + "'");
    }

    @Override
    int firstFetchSize() {
        return 16;
    }

    @Override
    boolean adaptsFetchSize() {
        return true;
    }

    /** {@code Statement.cancel} does nothing while a later part of a result is fetched. */
    @Override
    void cancel(Connection connection, Statement statement) throws SQLException {
        Connection own = connection.unwrap(Connection.class);
        try {
            own.getClass().getMethod("cancelQuery").invoke(own);
        } catch (ReflectiveOperationException e) {
            statement.cancel();
        }
    }

    /** Text is sent without a type, so that the server reads it as the column's: uuid, json, an enum, an array. */
    @Override
    void bind(PreparedStatement statement, int index, Object value, SourceColumn column, ZoneId zone)
            throws SQLException {
        if (value instanceof String
                || value instanceof List<?>
                || (value instanceof byte[] && column.jdbcType() == Types.BIT)) {
            statement.setObject(index, PostgresText.of(value, column, zone), Types.OTHER);
        } else if (value instanceof Boolean flag && column.jdbcType() == Types.BIT) {
            statement.setObject(index, flag ? "1" : "0", Types.OTHER);
        } else {
            super.bind(statement, index, value, column, zone);
        }
    }

    @Override
    void bindNull(PreparedStatement statement, int index, SourceColumn column) throws SQLException {
        statement.setNull(index, Types.OTHER);
    }

    /** A crash empties an unlogged table, which the count of the final transaction notices. */
    @Override
    String createStaging() {
        return "CREATE UNLOGGED TABLE ";
    }

    /** TRUNCATE takes no heir, runs no trigger of DELETE, and passes a foreign key only where the options say so. */
    @Override
    void requireEmptiesAlone(Link link, TableName table, JdbcOptions options) throws SQLException {
        if (kindOf(link, table).equals("v")) {
            throw Refusals.ofView(table);
        }
        if (options.truncate) {
            return;
        }
        String name = table.text();
        Refusals.ifInherited(
                table,
                link.query(
                        OWN
                                + "SELECT inhrelid::regclass::text FROM pg_inherits WHERE inhparent IN (TABLE own) AND inhrelid NOT IN (TABLE own)",
                        name,
                        name));
        Refusals.ifCascading(
                table,
                link.query(
                        OWN
                                + "SELECT DISTINCT conrelid::regclass::text FROM pg_constraint WHERE confdeltype IN ('c', 'n', 'd')"
                                + " AND confrelid IN (TABLE own) AND conrelid NOT IN (TABLE own)",
                        name,
                        name));
        Refusals.ifTriggering(
                table,
                link.query(
                        OWN
                                + "SELECT 'the trigger ' || tgname FROM pg_trigger WHERE tgrelid IN (TABLE own) AND NOT tgisinternal"
                                + " AND tgenabled IN ('O', 'A') AND tgtype & " + ON_DELETE
                                + " <> 0 UNION SELECT 'the rule ' || rulename FROM pg_rewrite"
                                + " WHERE ev_class IN (TABLE own) AND ev_type = '4'",
                        name,
                        name));
    }

    private static String kindOf(Link link, TableName table) throws SQLException {
        return link.query("SELECT relkind FROM pg_class WHERE oid = ?::regclass", table.text())
                .get(0);
    }

    /** Without the lock, two overwrites would each keep the other's rows. It lets readers in. */
    @Override
    void empty(Link link, TableName table, JdbcOptions options) throws SQLException {
        if (options.truncate) {
            link.update("TRUNCATE TABLE " + (kindOf(link, table).equals("p") ? "" : "ONLY ") + table
                    + (options.cascadeTruncate ? " CASCADE" : ""));
        } else {
            link.update("LOCK TABLE " + table + " IN SHARE ROW EXCLUSIVE MODE");
            super.empty(link, table, options);
        }
    }

    @Override
    boolean holdStaging(Link link, StagingName name) throws SQLException {
        link.update(MAY_IDLE);
        link.query("SELECT pg_advisory_xact_lock(" + name.lockKey() + ")");
        return true;
    }

    @Override
    List<String> abandonedStaging(Link link) throws SQLException {
        List<String> found = new ArrayList<>();
        for (String table : link.query("SELECT oid::regclass::text FROM pg_class WHERE relkind = 'r' AND relname ~ '^"
                + StagingName.PATTERN + "$' AND pg_has_role(relowner, 'USAGE')")) {
            long key = StagingName.in(table).orElseThrow().lockKey();
            if (link.query("SELECT pg_try_advisory_xact_lock(" + key + ")::int").contains("1")) {
                found.add(table);
            }
        }
        return found;
    }
}
