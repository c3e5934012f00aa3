package dev.skep.jdbc.remote;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.BoundedString;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.IntervalType;
import dev.skep.connector.DataType.IntervalUnit;
import dev.skep.connector.DataType.Kind;
import dev.skep.connector.DataType.MapType;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import dev.skep.engine.sql.parser.SqlParser;
import dev.skep.engine.vector.Layout;
import java.util.function.Supplier;

/** Types and columns in a message. */
public final class PackedTypes {
    private PackedTypes() {}

    public static void write(MessageWriter out, DataType type) {
        out.name(type.kind());
        if (type instanceof DecimalType decimal) {
            out.number(decimal.precision()).number(decimal.scale());
        } else if (type instanceof BoundedString bounded) {
            out.flag(true).number(bounded.length()).flag(bounded.padded());
        } else if (type.kind() == Kind.STRING) {
            out.flag(false);
        } else if (type instanceof IntervalType interval) {
            out.name(interval.start()).name(interval.end());
        } else if (type instanceof StructType struct) {
            out.list(struct.fields(), PackedTypes::writeField);
        } else if (type.kind().isNested()) {
            Layout.childTypes(type).forEach(child -> write(out, child));
        }
    }

    public static void writeField(MessageWriter out, Field field) {
        write(out.text(field.name()), field.type());
    }

    public static DataType read(MessageReader in) {
        return read(in, true, 0);
    }

    public static Field readField(MessageReader in) {
        return new Field(in.text(), read(in));
    }

    /** CHAR and VARCHAR become STRING, so that a sender cannot claim that a value's length has been checked. */
    static DataType readOfValues(MessageReader in) {
        return read(in, false, 0);
    }

    private static DataType read(MessageReader in, boolean keepBounds, int depth) {
        if (depth > SqlParser.MAX_DEPTH) {
            throw MessageReader.malformed("a type is nested too deeply");
        }
        Supplier<DataType> child = () -> read(in, keepBounds, depth + 1);
        Kind kind = in.name(Kind.class);
        return switch (kind) {
            case DECIMAL -> {
                int precision = (int) in.number(1, DecimalType.MAX_PRECISION);
                yield new DecimalType(precision, (int) in.number(0, precision));
            }
            case STRING -> {
                DataType type = in.flag()
                        ? new BoundedString((int) in.number(0, Integer.MAX_VALUE), in.flag())
                        : DataType.STRING;
                yield keepBounds ? type : DataType.STRING;
            }
            case YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL ->
                interval(in.name(IntervalUnit.class), in.name(IntervalUnit.class));
            case ARRAY -> new ArrayType(child.get());
            case MAP -> new MapType(child.get(), child.get());
            case STRUCT -> new StructType(in.list(field -> new Field(field.text(), child.get())));
            default -> new DataType.Simple(kind);
        };
    }

    private static DataType interval(IntervalUnit start, IntervalUnit end) {
        IntervalType type = new IntervalType(start, end);
        if (start.compareTo(end) > 0 || type.kind() != new IntervalType(start, start).kind()) {
            throw MessageReader.malformed("there is no " + type);
        }
        return type;
    }
}
