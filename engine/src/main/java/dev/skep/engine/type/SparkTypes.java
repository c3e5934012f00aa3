package dev.skep.engine.type;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;

/** Spark's JSON form of a type, which it looks for in footers and in a metastore. */
public final class SparkTypes {
    private SparkTypes() {}

    public static String toJson(DataType type) {
        StringBuilder json = new StringBuilder();
        append(type, json);
        return json.toString();
    }

    private static void append(DataType type, StringBuilder json) {
        if (type instanceof StructType struct) {
            json.append("{\"type\":\"struct\",\"fields\":[");
            String separator = "";
            for (Field field : struct.fields()) {
                JsonStringEncoder.getInstance()
                        .quoteAsString(field.name(), json.append(separator).append("{\"name\":\""));
                append(field.type(), json.append("\",\"type\":"));
                json.append(",\"nullable\":true,\"metadata\":{}}");
                separator = ",";
            }
            json.append("]}");
        } else if (type instanceof ArrayType array) {
            append(array.element(), json.append("{\"type\":\"array\",\"elementType\":"));
            json.append(",\"containsNull\":true}");
        } else if (type instanceof DataType.MapType map) {
            append(map.key(), json.append("{\"type\":\"map\",\"keyType\":"));
            append(map.value(), json.append(",\"valueType\":"));
            json.append(",\"valueContainsNull\":true}");
        } else {
            json.append('"')
                    .append(type.kind() == DataType.Kind.STRING ? "string" : TypeNames.inSpark(type))
                    .append('"');
        }
    }
}
