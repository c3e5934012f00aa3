package dev.skep.engine.jdbcsource;

import dev.skep.connector.DataType;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB. */
final class MySqlDialect extends Dialect {
    private static final Pattern TIME_OF_DAY = Pattern.compile("([01]\\d|2[0-3]):");
    private static final int FIRST_YEAR = 1901;

    private final boolean connectorJ;

    MySqlDialect(boolean connectorJ) {
        this.connectorJ = connectorJ;
    }

    @Override
    Map<String, String> driverDefaults() {
        return connectorJ ? Map.of("rewriteBatchedStatements", "true") : Map.of();
    }

    /** A lax session would cut or replace the values that do not fit, with only a warning. */
    @Override
    List<String> sessionStatements() {
        return List.of("SET SESSION sql_mode = concat_ws(',', nullif(@@sql_mode, ''), 'STRICT_ALL_TABLES')");
    }

    /** The server spells a FLOAT with only six digits. */
    @Override
    String selected(SourceColumn column) {
        return column.jdbcType() == Types.REAL ? quote(column.name()) + " + 0e0" : quote(column.name());
    }

    /** The drivers read some values as others: 2 as true, a zero date as NULL, 25:00 as 01:00. */
    @Override
    ValueReader reader(DataType type, SourceColumn column, ZoneId zone) {
        ValueReader usual = super.reader(type, column, zone);
        return switch (type.kind()) {
            case BOOLEAN ->
                (rows, index) -> {
                    long number = rows.getLong(index);
                    return number == 0 || number == 1
                            ? usual.read(rows, index)
                            : unfit(Long.toString(number), column, type, "INT");
                };
            case DATE, TIMESTAMP, TIMESTAMP_NTZ ->
                (rows, index) -> {
                    String text = column.isTimeOfDay() ? rows.getString(index) : null;
                    if (text != null && !TIME_OF_DAY.matcher(text).lookingAt()) {
                        return unfit(text, column, type, "STRING");
                    }
                    try {
                        Object value = usual.read(rows, index);
                        String zero = value == null && !connectorJ ? rows.getString(index) : null;
                        return zero == null ? value : unfit(zero, column, type, "STRING");
                    } catch (DateTimeException e) {
                        return unfit(rows.getString(index), column, type, "STRING");
                    }
                };
            default -> usual;
        };
    }

    private static Object unfit(String value, SourceColumn column, DataType type, String wider) throws SQLException {
        throw new SQLException(
                "The value " + value + " of `" + column.name() + "` is no " + type + ". Read the column as " + wider
                        + ", with customSchema.",
                "22003");
    }

    /** Connector/J can be told to read a zero date as NULL. */
    @Override
    boolean testsNullAlike(SourceColumn column) {
        return column.jdbcType() != Types.DATE;
    }

    /** A YEAR is read as its first day. Times go as text, since Connector/J drops their fractions for a MariaDB. */
    @Override
    void bind(PreparedStatement statement, int index, Object value, SourceColumn column, ZoneId zone)
            throws SQLException {
        if (column.typeName().equals("year") && value instanceof LocalDate date) {
            if (date.getDayOfYear() != 1 || date.getYear() < FIRST_YEAR) {
                throw new SQLException(
                        "The date " + date + " does not fit the YEAR `" + column.name()
                                + "`, which takes the first day of a year from " + FIRST_YEAR + " on.",
                        "22008");
            }
            statement.setInt(index, date.getYear());
        } else if (Times.forColumn(value, column, zone) instanceof Temporal time && !(time instanceof LocalDate)) {
            statement.setString(index, time.toString().replace('T', ' '));
        } else {
            super.bind(statement, index, value, column, zone);
        }
    }

    @Override
    Optional<String> engineWithoutTransactions(Link link, TableName table) throws SQLException {
        return about(
                        link,
                        table,
                        "SELECT engine FROM information_schema.tables JOIN information_schema.engines USING (engine)"
                                + " WHERE transactions <> 'YES' AND table_schema = ? AND table_name = ?")
                .stream()
                .findFirst();
    }

    @Override
    void requireEmptiesAlone(Link link, TableName table, JdbcOptions options) throws SQLException {
        if (about(
                        link,
                        table,
                        "SELECT table_type FROM information_schema.tables WHERE table_schema = ? AND table_name = ?")
                .contains("VIEW")) {
            throw Refusals.ofView(table);
        }
        Refusals.ifCascading(
                table,
                about(
                        link,
                        table,
                        "SELECT DISTINCT concat(constraint_schema, '.', table_name) FROM information_schema.referential_constraints"
                                + " WHERE delete_rule NOT IN ('RESTRICT', 'NO ACTION') AND unique_constraint_schema = ? AND referenced_table_name = ?"
                                + " AND (constraint_schema, table_name) <> (unique_constraint_schema, referenced_table_name)"));
        Refusals.ifTriggering(
                table,
                about(
                        link,
                        table,
                        "SELECT concat('the trigger ', trigger_name) FROM information_schema.triggers"
                                + " WHERE event_manipulation = 'DELETE' AND event_object_schema = ? AND event_object_table = ?"));
    }

    private static List<String> about(Link link, TableName table, String query) throws SQLException {
        TableName.Stored name = table.stored(link);
        return link.query(
                query, Objects.requireNonNullElse(name.schema(), String.valueOf(name.catalog())), name.table());
    }

    @Override
    String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    @Override
    @Nullable
    DataType typeOf(SourceColumn column, boolean preferNtz) {
        return switch (column.jdbcType()) {
            case Types.BIT -> column.precision() > 1 ? DataType.BINARY : DataType.BOOLEAN;
            case Types.TINYINT -> column.signed() ? DataType.TINYINT : DataType.SMALLINT;
            case Types.SMALLINT -> column.signed() ? DataType.SMALLINT : DataType.INT;
            case Types.REAL -> column.signed() ? DataType.FLOAT : DataType.DOUBLE;
            // The drivers give ENUM and SET as CHAR too, and the server sends none of the three padded.
            case Types.CHAR ->
                column.precision() > 0 ? new DataType.BoundedString(column.precision(), false) : DataType.STRING;
            default -> super.typeOf(column, preferNtz);
        };
    }

    @Override
    String declaration(DataType type) {
        return switch (type.kind()) {
            case FLOAT -> "float";
            case STRING -> type instanceof DataType.BoundedString ? type.toString() : "longtext";
            case BINARY -> "longblob";
            case TIMESTAMP, TIMESTAMP_NTZ -> "datetime(6)";
            default -> super.declaration(type);
        };
    }

    /** Connector/J holds a whole result in memory at any other size. */
    @Override
    int firstFetchSize() {
        return connectorJ ? Integer.MIN_VALUE : super.firstFetchSize();
    }

    @Override
    boolean drainsOnClose() {
        return true;
    }
}
