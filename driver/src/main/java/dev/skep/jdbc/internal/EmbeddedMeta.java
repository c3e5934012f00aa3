package dev.skep.jdbc.internal;

import static java.util.Objects.requireNonNull;

import dev.skep.connector.DataType;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.session.Engine;
import dev.skep.engine.session.ParameterRows;
import dev.skep.engine.session.PreparedSql;
import dev.skep.engine.session.Result;
import dev.skep.engine.session.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/**
 * Hands one connection's calls to a session in this process. Rows and batches of parameters cross as vectors, so
 * Avatica's frames and lists of values go unused.
 */
final class EmbeddedMeta extends MetaImpl {
    private final AtomicInteger lastStatement = new AtomicInteger();
    private final Map<Integer, StatementState> statements = new ConcurrentHashMap<>();
    private @Nullable Session session;

    EmbeddedMeta(AvaticaConnection connection) {
        super(connection);
    }

    void open(String warehouse, Map<String, String> settings) {
        session = Engine.connect(warehouse, settings);
    }

    Session session() {
        return requireNonNull(session);
    }

    StatementState state(StatementHandle handle) {
        return statements.computeIfAbsent(handle.id, id -> new StatementState(null));
    }

    @Override
    public void closeConnection(ConnectionHandle handle) {
        session().close();
    }

    @Override
    public ConnectionProperties connectionSync(ConnectionHandle handle, ConnectionProperties changes) {
        ConnectionPropertiesImpl wanted = (ConnectionPropertiesImpl) changes;
        if (wanted.isAutoCommit() != null) {
            session().setAutoCommit(wanted.isAutoCommit());
        }
        if (wanted.isReadOnly() != null) {
            session().setReadOnly(wanted.isReadOnly());
        }
        if (wanted.getSchema() != null) {
            session().use(wanted.getSchema());
        }
        return new ConnectionPropertiesImpl(
                session().autoCommit(),
                session().isReadOnly(),
                Connection.TRANSACTION_READ_COMMITTED,
                Session.CATALOG,
                session().database());
    }

    @Override
    public void commit(ConnectionHandle handle) {
        session().commit();
    }

    @Override
    public void rollback(ConnectionHandle handle) {
        session().rollback();
    }

    @Override
    public StatementHandle createStatement(ConnectionHandle handle) {
        return new StatementHandle(handle.id, lastStatement.incrementAndGet(), null);
    }

    @Override
    public void closeStatement(StatementHandle handle) {
        statements.remove(handle.id);
    }

    @Override
    public StatementHandle prepare(ConnectionHandle handle, String sql, long maxRows) {
        PreparedSql prepared = session().prepare(sql);
        StatementHandle statement = createStatement(handle);
        statement.signature =
                JdbcTypes.signature(sql, List.of(), Collections.nCopies(prepared.parameterCount(), DataType.VOID));
        statements.put(statement.id, new StatementState(prepared));
        return statement;
    }

    @Override
    public ExecuteResult prepareAndExecute(
            StatementHandle handle, String sql, long maxRows, int maxRowsInFirstFrame, PrepareCallback callback) {
        try {
            callback.clear();
            MetaResultSet result = run(handle, session().prepare(sql), List.of());
            callback.assign(result.signature, null, result.updateCount);
            callback.execute();
            return new ExecuteResult(List.of(result));
        } catch (SQLException e) {
            throw new IllegalStateException("Avatica could not take the result", e);
        }
    }

    @Override
    public ExecuteResult execute(StatementHandle handle, List<TypedValue> parameters, int maxRowsInFirstFrame) {
        List<Literal> values =
                parameters.stream().map(parameter -> (Literal) parameter.value).toList();
        return new ExecuteResult(List.of(run(handle, state(handle).prepared(), values)));
    }

    @Override
    public ExecuteBatchResult prepareAndExecuteBatch(StatementHandle handle, List<String> sql) {
        return new ExecuteBatchResult(session().executeBatch(sql, state(handle).control()));
    }

    long[] executeBatch(StatementHandle handle, ParameterRows parameters) {
        StatementState state = state(handle);
        state.checkKind(state.prepared());
        return session().executeBatch(state.prepared(), parameters, state.control());
    }

    @Override
    public MetaResultSet getCatalogs(ConnectionHandle handle) {
        return listing(handle, new CatalogListing(session()).catalogs());
    }

    @Override
    public MetaResultSet getSchemas(ConnectionHandle handle, @Nullable String catalog, Pat schema) {
        return listing(handle, new CatalogListing(session()).schemas(catalog, schema.s));
    }

    @Override
    public MetaResultSet getTableTypes(ConnectionHandle handle) {
        return listing(handle, new CatalogListing(session()).tableTypes());
    }

    @Override
    public MetaResultSet getTables(
            ConnectionHandle handle, @Nullable String catalog, Pat schema, Pat table, @Nullable List<String> types) {
        return listing(handle, new CatalogListing(session()).tables(catalog, schema.s, table.s, types));
    }

    @Override
    public MetaResultSet getColumns(
            ConnectionHandle handle, @Nullable String catalog, Pat schema, Pat table, Pat column) {
        return listing(handle, new CatalogListing(session()).columns(catalog, schema.s, table.s, column.s));
    }

    @Override
    public MetaResultSet getTypeInfo(ConnectionHandle handle) {
        return listing(handle, new CatalogListing(session()).typeInfo());
    }

    @Override
    public Frame fetch(StatementHandle handle, long offset, int maxRows) {
        throw onlyOverTheWire();
    }

    @Override
    public boolean syncResults(StatementHandle handle, QueryState state, long offset) {
        throw onlyOverTheWire();
    }

    @Override
    public ExecuteBatchResult executeBatch(StatementHandle handle, List<List<TypedValue>> parameters) {
        throw onlyOverTheWire();
    }

    @Override
    @Deprecated
    public ExecuteResult prepareAndExecute(StatementHandle handle, String sql, long maxRows, PrepareCallback callback) {
        throw onlyOverTheWire();
    }

    @Override
    @Deprecated
    public ExecuteResult execute(StatementHandle handle, List<TypedValue> parameters, long maxRows) {
        throw onlyOverTheWire();
    }

    private MetaResultSet run(StatementHandle handle, PreparedSql sql, List<Literal> parameters) {
        StatementState state = state(handle);
        state.checkKind(sql);
        return present(handle, sql.text(), session().execute(sql, parameters, state.control()), false);
    }

    private MetaResultSet listing(ConnectionHandle handle, Result result) {
        return present(createStatement(handle), "", result, true);
    }

    private MetaResultSet present(StatementHandle handle, String sql, Result result, boolean ownStatement) {
        if (!state(handle).offer(result)) {
            return MetaResultSet.count(handle.connectionId, handle.id, result.updateCount());
        }
        Signature signature = JdbcTypes.signature(sql, result.columns(), List.of());
        return MetaResultSet.create(handle.connectionId, handle.id, ownStatement, signature, null);
    }

    private static UnsupportedOperationException onlyOverTheWire() {
        return new UnsupportedOperationException("Only Avatica's remote protocol makes this call");
    }
}
