package dev.skep.engine.function;

import static dev.skep.connector.DataType.BOOLEAN;
import static dev.skep.connector.DataType.STRING;
import static dev.skep.connector.DataType.VOID;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.vector.VectorBuilder;
import java.util.Locale;

/** Casts under the names of their types, and functions about the statement. */
final class GeneralFunctions {
    static final Family<BoundScalar> FAMILY = new Family<BoundScalar>("general")
            .define(
                    "boolean tinyint smallint int bigint float double decimal string binary date timestamp",
                    "expr",
                    "A value cast to that type.",
                    call -> call.casts(
                            call.name().equals("decimal")
                                    ? new DecimalType(10, 0)
                                    : new DataType.Simple(
                                            Kind.valueOf(call.name().toUpperCase(Locale.ROOT))),
                            EvalMode.ANSI))
            .define(
                    "typeof",
                    "expr",
                    "The name of a value's type.",
                    call -> call.returnsConstant(STRING, call.type(0).toString()))
            .define(
                    "current_database current_schema",
                    "",
                    "The session's database.",
                    call -> call.returnsConstant(STRING, call.context().database()))
            .define(
                    "current_catalog",
                    "",
                    "The name of the catalog.",
                    call -> call.returnsConstant(STRING, "spark_catalog"))
            .define(
                    "current_user user session_user",
                    "",
                    "The operating system's name for the user who runs the engine.",
                    call -> call.returnsConstant(STRING, call.context().user()))
            .define(
                    "version",
                    "",
                    "The version of Spark whose SQL this is, and the name of the engine.",
                    call -> call.returnsConstant(STRING, "4.3.0 skep"))
            .define(
                    "raise_error",
                    "message",
                    "Fails the statement.",
                    call -> call.takes(STRING).writesEveryRow(VOID, (row, out) -> {
                        throw raised(row, 0);
                    }))
            .define(
                    "assert_true",
                    "condition[, message]",
                    "NULL if a condition is true; otherwise fails the statement.",
                    call -> call.takes(BOOLEAN, STRING).writesEveryRow(VOID, GeneralFunctions::assertTrue));

    private GeneralFunctions() {}

    private static void assertTrue(Row row, VectorBuilder out) {
        if (row.isNull(0) || row.getLong(0) == 0) {
            throw row.count() > 1
                    ? raised(row, 1)
                    : Condition.USER_RAISED_EXCEPTION.error("The condition of `assert_true` is not true.");
        }
        out.appendNull();
    }

    private static SkepException raised(Row row, int message) {
        return Condition.USER_RAISED_EXCEPTION.error(row.isNull(message) ? "null" : row.getString(message));
    }
}
