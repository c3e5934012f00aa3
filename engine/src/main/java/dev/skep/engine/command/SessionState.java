package dev.skep.engine.command;

import dev.skep.engine.catalog.Catalog;
import dev.skep.engine.catalog.ColumnDefinition;
import dev.skep.engine.config.SessionSettings;
import dev.skep.engine.sql.Query;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What one connection remembers from statement to statement. */
public final class SessionState {
    public static final String CATALOG = "spark_catalog";

    private final EngineServices engine;
    private final SessionSettings settings;
    private final SessionTransaction transaction;
    private final Map<String, TemporaryView> temporaryViews = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private String database = Catalog.DEFAULT_DATABASE;
    private boolean readOnly;

    /** Its names resolve in the database that was current when it was created. */
    record TemporaryView(Query query, List<ColumnDefinition> columns, String database) {}

    public SessionState(EngineServices engine, SessionSettings settings) {
        this.engine = engine;
        this.settings = settings;
        transaction = new SessionTransaction(engine.tables(), settings);
    }

    public EngineServices engine() {
        return engine;
    }

    public SessionSettings settings() {
        return settings;
    }

    public SessionTransaction transaction() {
        return transaction;
    }

    public String database() {
        return database;
    }

    public void use(String name) {
        database = engine.tables().catalog().requireDatabase(name).name();
    }

    public boolean isReadOnly() {
        return readOnly;
    }

    public void setReadOnly(boolean readOnly) {
        this.readOnly = readOnly;
    }

    Map<String, TemporaryView> temporaryViews() {
        return temporaryViews;
    }
}
