package dev.skep.server.avatica;

import dev.skep.engine.error.Condition;
import java.util.OptionalInt;
import org.apache.calcite.avatica.remote.Service;
import org.jspecify.annotations.Nullable;

/** The connection and the statement that one of Avatica's requests names. Its classes share no accessor for them. */
record AvaticaTarget(String connection, OptionalInt statement) {
    static AvaticaTarget of(Service.Request request) {
        if (request instanceof Service.FetchRequest r) {
            return of(r.connectionId, r.statementId);
        } else if (request instanceof Service.ExecuteRequest r) {
            return r.statementHandle == null
                    ? of(null, OptionalInt.empty())
                    : of(r.statementHandle.connectionId, r.statementHandle.id);
        } else if (request instanceof Service.PrepareAndExecuteRequest r) {
            return of(r.connectionId, r.statementId);
        } else if (request instanceof Service.ExecuteBatchRequest r) {
            return of(r.connectionId, r.statementId);
        } else if (request instanceof Service.PrepareAndExecuteBatchRequest r) {
            return of(r.connectionId, r.statementId);
        } else if (request instanceof Service.CloseStatementRequest r) {
            return of(r.connectionId, r.statementId);
        } else if (request instanceof Service.SyncResultsRequest r) {
            return of(r.connectionId, r.statementId);
        }
        return of(connectionOf(request), OptionalInt.empty());
    }

    private static AvaticaTarget of(@Nullable String connection, int statement) {
        return of(connection, OptionalInt.of(statement));
    }

    private static AvaticaTarget of(@Nullable String connection, OptionalInt statement) {
        if (connection == null) {
            throw Condition.MALFORMED_MESSAGE.error("The request names no connection.");
        }
        return new AvaticaTarget(connection, statement);
    }

    private static @Nullable String connectionOf(Service.Request request) {
        if (request instanceof Service.OpenConnectionRequest r) {
            return r.connectionId;
        } else if (request instanceof Service.CloseConnectionRequest r) {
            return r.connectionId;
        } else if (request instanceof Service.ConnectionSyncRequest r) {
            return r.connectionId;
        } else if (request instanceof Service.CreateStatementRequest r) {
            return r.connectionId;
        } else if (request instanceof Service.PrepareRequest r) {
            return r.connectionId;
        } else if (request instanceof Service.CommitRequest r) {
            return r.connectionId;
        } else if (request instanceof Service.RollbackRequest r) {
            return r.connectionId;
        } else if (request instanceof Service.DatabasePropertyRequest r) {
            return r.connectionId;
        } else if (request instanceof Service.CatalogsRequest r) {
            return r.connectionId;
        } else if (request instanceof Service.SchemasRequest r) {
            return r.connectionId;
        } else if (request instanceof Service.TablesRequest r) {
            return r.connectionId;
        } else if (request instanceof Service.TableTypesRequest r) {
            return r.connectionId;
        } else if (request instanceof Service.ColumnsRequest r) {
            return r.connectionId;
        } else if (request instanceof Service.TypeInfoRequest r) {
            return r.connectionId;
        }
        return null;
    }
}
