package dev.skep.engine.command;

import dev.skep.connector.Field;
import dev.skep.connector.Table;
import dev.skep.connector.TableDescription;
import dev.skep.engine.analysis.AnalysisContext;
import dev.skep.engine.analysis.ResolvedRelation;
import dev.skep.engine.analysis.ResolvedTable;
import dev.skep.engine.analysis.ResolvedView;
import dev.skep.engine.catalog.ColumnDefinition;
import dev.skep.engine.catalog.TableDefinition;
import dev.skep.engine.catalog.TableId;
import dev.skep.engine.catalog.TableName;
import dev.skep.engine.commit.Tables;
import dev.skep.engine.config.SessionSettings;
import dev.skep.engine.config.Setting;
import dev.skep.engine.config.StoreAssignmentPolicy;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.format.FileFormats;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.function.FunctionContext;
import dev.skep.engine.hive.HiveContext;
import dev.skep.engine.hive.HiveTable;
import dev.skep.engine.hive.LooseFiles;
import dev.skep.engine.hive.PathTable;
import dev.skep.engine.sql.Name;
import dev.skep.engine.sql.Query;
import dev.skep.engine.sql.SqlParser;
import dev.skep.engine.sql.Statement;
import dev.skep.engine.storage.Storage;
import dev.skep.engine.storage.StoredSecrets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Finds what a statement's names stand for: temporary views, tables, and files named by their format and path. */
final class Relations implements AnalysisContext {
    private final SessionState session;
    private final HiveContext hive;
    private final List<Literal> parameters;
    private final FunctionContext functions;
    private final ConnectorScope scope;

    /** The database of names that give none; within a view, that of the view. */
    private final String database;

    private final Set<String> enclosingViews;
    private final List<Uncatalogued> uncatalogued;

    /** False within a permanent view, which other sessions must be able to read. */
    private final boolean seesTemporaryViews;

    /** While a permanent view is defined, a temporary view still hides a table, and so is an error. */
    private boolean definesView;

    /** A temporary view, or else files named by their format and path. */
    record Uncatalogued(Name name, boolean temporaryView, Map<String, String> options) {}

    Relations(SessionState session, HiveContext hive, List<Literal> parameters, ConnectorScope scope) {
        this.scope = scope;
        uncatalogued = new ArrayList<>();
        this.session = session;
        this.hive = hive;
        this.parameters = parameters;
        database = session.database();
        functions = new FunctionContext(
                hive.zone(),
                Instant.now(),
                database,
                session.rights().user(),
                session.settings().withoutVariables());
        enclosingViews = Set.of();
        seesTemporaryViews = true;
    }

    private Relations(Relations outer, String view, String database, boolean seesTemporaryViews) {
        this.seesTemporaryViews = seesTemporaryViews;
        session = outer.session;
        uncatalogued = outer.uncatalogued;
        hive = outer.hive;
        scope = outer.scope;
        functions = outer.functions;
        parameters = List.of();
        this.database = database;
        enclosingViews = new HashSet<>(outer.enclosingViews);
        if (!enclosingViews.add(view.toLowerCase(Locale.ROOT))) {
            throw Condition.RECURSIVE_VIEW.error("The view `" + view + "` refers to itself.");
        }
    }

    @Override
    public FunctionContext functionContext() {
        return functions;
    }

    @Override
    public StoreAssignmentPolicy storeAssignmentPolicy() {
        return session.settings().get(Setting.STORE_ASSIGNMENT);
    }

    @Override
    public List<Literal> parameters() {
        return parameters;
    }

    @Override
    public ResolvedRelation resolve(Name name, Map<String, String> options) {
        TemporaryView view = temporaryView(name);
        if (view != null) {
            uncatalogued.add(new Uncatalogued(name, true, options));
        }
        if (view instanceof TemporaryView.OfQuery saved) {
            return new ResolvedView(
                    name.parts(),
                    saved.query(),
                    saved.columns(),
                    saved.queryColumns(),
                    withinTemporary(name.dotted(), saved.database()));
        }
        if (view instanceof TemporaryView.OfSource source) {
            Table table = open(name, source, options);
            return FileFormats.isKnown(source.provider())
                    ? ResolvedTable.uncatalogued(name, table)
                    : new ResolvedTable(name.toString(), name.parts(), table, source.columns(), List.of());
        }
        if (name.parts().size() == 2
                && FileFormats.isKnown(name.parts().get(0))
                && tables().find(tableName(name)).isEmpty()) {
            uncatalogued.add(new Uncatalogued(name, false, options));
            return ResolvedTable.uncatalogued(
                    name, PathTable.open(hive, name.parts().get(0), pathToRead(name.last()), options, List.of()));
        }
        TableDefinition found = tableOrView(name);
        found.requireReadable();
        TableDefinition.View stored = found.view();
        if (stored == null) {
            return forReading(found, options);
        }
        Query query = ((Statement.Select) SqlParser.parse(stored.sql()).statement()).query();
        return new ResolvedView(
                nameParts(found.name()),
                query,
                found.columns(),
                stored.queryColumns(),
                withinPermanent(found.name(), stored.database()));
    }

    @Override
    public Table readFiles(String path, Map<String, String> options) {
        return new LooseFiles(hive, pathToRead(path), options);
    }

    /** The files there may be a table's, with a commit to finish or one that this statement is to make. */
    private Path pathToRead(String written) {
        Storage storage = tables().storage();
        Path path = storage.locate(written, storage.workingDirectory());
        tables().settle(path);
        hive.snapshot().notePath(path);
        return path;
    }

    /** What the statement has named so far that is not in the catalog. */
    List<Uncatalogued> uncatalogued() {
        return uncatalogued;
    }

    Relations withinTemporary(String view, String viewDatabase) {
        return new Relations(this, view, viewDatabase, true);
    }

    Relations definingPermanent(TableName view) {
        Relations inside = withinPermanent(view, database);
        inside.definesView = true;
        return inside;
    }

    private Relations withinPermanent(TableName view, String viewDatabase) {
        return new Relations(this, view.toString(), viewDatabase, false);
    }

    @Nullable
    TemporaryView temporaryView(Name name) {
        return seesTemporaryViews ? anyTemporaryView(name) : null;
    }

    private @Nullable TemporaryView anyTemporaryView(Name name) {
        TemporaryViews views = session.temporaryViewsFor(name);
        return views == null ? null : views.get(name.last());
    }

    /** The files or the connector's table that a temporary view stands for, as they are now. */
    Table open(Name name, TemporaryView.OfSource source, Map<String, String> readOptions) {
        Map<String, String> options = SessionSettings.ignoringCase(source.options(), readOptions);
        List<Field> declared = source.columns().stream()
                .map(column -> new Field(column.name(), Coercion.unbounded(column.type())))
                .toList();
        if (!FileFormats.isKnown(source.provider())) {
            session.rights().requireMayConfigure(source.provider());
            return session.engine()
                    .connectors()
                    .named(source.provider())
                    .open(
                            new TableDescription(
                                    name.dotted(),
                                    source.columns().stream()
                                            .map(ColumnDefinition::toField)
                                            .toList(),
                                    List.of(),
                                    Collections.unmodifiableMap(options)),
                            scope);
        }
        String path = options.remove("path");
        if (path == null) {
            throw Condition.UNABLE_TO_INFER_SCHEMA.error("The view " + name + " needs the option `path`.");
        }
        PathTable files = PathTable.open(hive, source.provider(), pathToRead(path), options, declared);
        return source.inFiles().isEmpty() ? files : files.storing(source.inFiles());
    }

    /** What an INSERT writes: a table, or the connector's table that a temporary view stands for. */
    TableDefinition insertTarget(Name name) {
        if (!(temporaryView(name) instanceof TemporaryView.OfSource source) || FileFormats.isKnown(source.provider())) {
            return table(name);
        }
        session.rights().requireMayConfigure(source.provider());
        TableId id = new TableId(new TableName(database, name.last()), "");
        String location = source.options().getOrDefault("path", name.last());
        return new TableDefinition(
                id,
                source.provider(),
                false,
                source.columns(),
                0,
                location,
                true,
                source.options(),
                Map.of(),
                null,
                null,
                null,
                null);
    }

    /** The catalog's table of this name. */
    TableDefinition table(Name name) {
        TableDefinition table = temporaryView(name) == null ? tableOrView(name) : null;
        if (table == null || table.view() != null) {
            throw Condition.EXPECT_TABLE_NOT_VIEW.subclassError(
                    "NO_ALTERNATIVE", name + " is a view, and this statement needs a table.");
        }
        return table;
    }

    TableDefinition tableOrView(Name name) {
        if (!seesTemporaryViews
                && anyTemporaryView(name) != null
                && (definesView || tables().find(tableName(name)).isEmpty())) {
            throw Condition.INVALID_TEMP_OBJ_REFERENCE.error(
                    "A permanent view cannot read the temporary view " + name + ".");
        }
        try {
            return tables().require(tableName(name));
        } catch (SkepException e) {
            throw e.is(Condition.TABLE_OR_VIEW_NOT_FOUND) ? e.adding("It is named at " + name.position() + ".") : e;
        }
    }

    TableName tableName(Name name) {
        List<String> qualifier = name.qualifier();
        return new TableName(
                qualifier.isEmpty() ? database : databaseName(new Name(qualifier, name.position())), name.last());
    }

    static String databaseName(Name name) {
        List<String> qualifier = name.qualifier();
        if (qualifier.size() > 1
                || (qualifier.size() == 1 && !qualifier.get(0).equalsIgnoreCase(SessionState.CATALOG))) {
            throw Condition.REQUIRES_SINGLE_PART_NAMESPACE.error(name + " at " + name.position()
                    + " is no database: the only catalog is " + SessionState.CATALOG + ".");
        }
        return name.last().toLowerCase(Locale.ROOT);
    }

    ResolvedTable forReading(TableDefinition definition, Map<String, String> options) {
        Table table = open(definition, options);
        return resolved(definition, table instanceof HiveTable files ? files.forReading() : table);
    }

    ResolvedTable forWriting(TableDefinition definition) {
        definition.requireWritable();
        return resolved(definition, open(definition, Map.of()));
    }

    /** {@code readOptions} are laid over the table's own. */
    Table open(TableDefinition definition, Map<String, String> readOptions) {
        definition.requireReadable();
        if (FileFormats.isKnown(definition.provider())) {
            return new HiveTable(definition, hive, readOptions);
        }
        if (!readOptions.isEmpty()) {
            session.rights().requireMayConfigure(definition.provider());
        }
        Path location = tables().warehouse().toPath(definition.location());
        String path = Storage.isLocal(location) ? location.toUri().getPath() : location.toString();
        Map<String, String> options =
                SessionSettings.ignoringCase(Map.of("path", path), definition.options(), readOptions);
        new StoredSecrets(tables().warehouse())
                .reveal(options, definition.name().toString());
        return session.engine()
                .connectors()
                .named(definition.provider())
                .open(
                        new TableDescription(
                                definition.name().toString(),
                                definition.fields(),
                                Field.names(definition.partitionFields()),
                                Collections.unmodifiableMap(options)),
                        scope);
    }

    /** The options as the catalog may hold them. */
    Map<String, String> withSecretsApart(String provider, Map<String, String> options) {
        if (FileFormats.isKnown(provider)) {
            return options;
        }
        if (tables().catalog().isShared()) {
            StoredSecrets.refuseAny(options);
        }
        return new StoredSecrets(tables().warehouse()).keep(options);
    }

    /** For statements that work on a table's files. */
    static HiveTable requireFiles(ResolvedTable table, String statement) {
        if (table.table() instanceof HiveTable files) {
            return files;
        }
        throw Condition.UNSUPPORTED_FEATURE.error(
                statement + " is not supported for " + table.displayName() + ", a connector's table.");
    }

    private static ResolvedTable resolved(TableDefinition definition, Table table) {
        TableName name = definition.name();
        return new ResolvedTable(
                name.toString(),
                nameParts(name),
                table,
                definition.columns(),
                Field.names(definition.partitionFields()));
    }

    private static List<String> nameParts(TableName name) {
        return List.of(SessionState.CATALOG, name.database(), name.table());
    }

    private Tables tables() {
        return session.engine().tables();
    }
}
