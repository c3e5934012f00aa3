package dev.skep.engine.function;

import static dev.skep.connector.DataType.STRING;
import static dev.skep.connector.DataType.VOID;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.error.Condition;
import java.util.Locale;
import java.util.UUID;

/** Casts under the names of their types, and functions about the statement. */
final class GeneralFunctions {
    static final Family<BoundScalar> FAMILY = new Family<BoundScalar>("general")
            .define(
                    "boolean tinyint smallint int bigint float double decimal string binary date timestamp",
                    "expr",
                    "A value cast to that type.",
                    call -> cast(
                            call,
                            call.name().equals("decimal")
                                    ? new DecimalType(10, 0)
                                    : new DataType.Simple(
                                            Kind.valueOf(call.name().toUpperCase(Locale.ROOT)))))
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
                    "uuid",
                    "",
                    "A random UUID.",
                    call -> call.returnsRandom(
                            STRING,
                            () -> Kernels.perValue(
                                    STRING, row -> UUID.randomUUID().toString())))
            .define(
                    "raise_error",
                    "message",
                    "Fails the statement.",
                    call -> call.takes(STRING)
                            .returns(
                                    VOID,
                                    () -> Kernels.everyRow(VOID, (row, out) -> {
                                        throw Condition.USER_RAISED_EXCEPTION.error(
                                                row.isNull(0) ? "null" : row.getString(0));
                                    })));

    private GeneralFunctions() {}

    /** Casts the first argument. */
    static BoundScalar cast(Invocation call, DataType to) {
        DataType from = call.type(0);
        Coercion.checkCast(from, to, CastMode.ANSI);
        return call.returns(
                to, () -> Casts.kernel(from, to, CastMode.ANSI, call.context().zone(), null));
    }
}
