package dev.skep.jdbc.connection;

import dev.skep.connector.DataType;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.function.EvalMode;
import dev.skep.engine.sql.parser.SqlParser;
import dev.skep.jdbc.escape.EscapeFunctions;
import dev.skep.jdbc.type.JdbcTypes;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaDatabaseMetaData;

/** Corrects what Avatica says of a database's SQL and names, where that is not true of Skep. */
public abstract class SqlTraits extends AvaticaDatabaseMetaData {
    private static final int MAX_NAME_LENGTH = 128;

    /** Words of Skep's statements that SQL:2003 lacks. */
    private static final String KEYWORDS =
            "ANALYZE,ANTI,BUCKETS,CACHE,CLUSTER,CLUSTERED,COLUMNS,COMMENT,DATABASE,DATABASES,DBPROPERTIES,"
                    + "DELIMITED,DIRECTORY,DISTRIBUTE,DIV,EXPLAIN,EXTENDED,FORMATTED,FUNCTIONS,IF,ILIKE,INPATH,LIMIT,LOAD,LOCATION,"
                    + "MINUS,MSCK,NAMESPACE,OFFSET,OPTIMIZE,OVERWRITE,PARTITIONED,PARTITIONS,PIVOT,PURGE,QUALIFY,REFRESH,REGEXP,RENAME,"
                    + "REPAIR,REPLACE,RESET,RESTORE,RLIKE,SEMI,SERDE,SERDEPROPERTIES,SHOW,SORT,SORTED,STORED,STRUCT,TABLES,"
                    + "TBLPROPERTIES,TERMINATED,TRUNCATE,TRY_CAST,UNCACHE,UNDROP,UNPIVOT,UNSET,USE,VACUUM,VIEWS";

    SqlTraits(AvaticaConnection connection) {
        super(connection);
    }

    @Override
    public String getIdentifierQuoteString() {
        return "`";
    }

    @Override
    public String getSQLKeywords() {
        return KEYWORDS;
    }

    @Override
    public String getNumericFunctions() {
        return EscapeFunctions.NUMERIC;
    }

    @Override
    public String getStringFunctions() {
        return EscapeFunctions.STRING;
    }

    @Override
    public String getTimeDateFunctions() {
        return EscapeFunctions.TIME;
    }

    @Override
    public String getSystemFunctions() {
        return EscapeFunctions.SYSTEM;
    }

    @Override
    public String getSchemaTerm() {
        return "database";
    }

    @Override
    public int getMaxSchemaNameLength() {
        return MAX_NAME_LENGTH;
    }

    @Override
    public int getMaxTableNameLength() {
        return MAX_NAME_LENGTH;
    }

    @Override
    public int getMaxStatementLength() {
        return SqlParser.MAX_LENGTH;
    }

    @Override
    public boolean supportsConvert(int from, int to) {
        DataType source = JdbcTypes.forCode(from);
        DataType target = JdbcTypes.forCode(to);
        return source != null && target != null && Coercion.canCast(source, target, EvalMode.ANSI);
    }

    @Override
    public boolean storesLowerCaseIdentifiers() {
        return true;
    }

    @Override
    public boolean storesLowerCaseQuotedIdentifiers() {
        return true;
    }

    @Override
    public boolean nullsAreSortedLow() {
        return true;
    }

    @Override
    public boolean supportsAlterTableWithAddColumn() {
        return true;
    }

    @Override
    public boolean storesUpperCaseIdentifiers() {
        return false;
    }

    @Override
    public boolean storesMixedCaseIdentifiers() {
        return false;
    }

    @Override
    public boolean supportsMixedCaseIdentifiers() {
        return false;
    }

    @Override
    public boolean supportsMixedCaseQuotedIdentifiers() {
        return false;
    }

    @Override
    public boolean nullsAreSortedAtEnd() {
        return false;
    }

    @Override
    public boolean supportsANSI92EntryLevelSQL() {
        return false;
    }

    @Override
    public boolean supportsANSI92IntermediateSQL() {
        return false;
    }

    @Override
    public boolean supportsANSI92FullSQL() {
        return false;
    }

    @Override
    public boolean supportsCoreSQLGrammar() {
        return false;
    }

    @Override
    public boolean supportsExtendedSQLGrammar() {
        return false;
    }

    @Override
    public boolean supportsNonNullableColumns() {
        return false;
    }

    @Override
    public boolean supportsDifferentTableCorrelationNames() {
        return false;
    }

    @Override
    public boolean supportsStoredFunctionsUsingCallSyntax() {
        return false;
    }

    @Override
    public boolean allProceduresAreCallable() {
        return false;
    }

    @Override
    public boolean supportsCatalogsInIndexDefinitions() {
        return false;
    }

    @Override
    public boolean supportsCatalogsInPrivilegeDefinitions() {
        return false;
    }

    @Override
    public boolean supportsCatalogsInProcedureCalls() {
        return false;
    }

    @Override
    public boolean supportsSchemasInIndexDefinitions() {
        return false;
    }

    @Override
    public boolean supportsSchemasInPrivilegeDefinitions() {
        return false;
    }

    @Override
    public boolean supportsSchemasInProcedureCalls() {
        return false;
    }
}
