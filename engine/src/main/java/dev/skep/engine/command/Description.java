package dev.skep.engine.command;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import java.util.List;

/** What is known of a statement before it runs. A parameter of unknown type is VOID. */
public record Description(List<Field> columns, List<DataType> parameterTypes) {}
