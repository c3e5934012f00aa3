package dev.skep.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.stream.Collectors;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;

/** Spells Hive's values as a cast to STRING does in Skep. */
final class ValueText {
    private ValueText() {}

    static String of(Object value, ObjectInspector inspector) {
        if (value == null) {
            return "null";
        }
        if (inspector instanceof StructObjectInspector struct) {
            return struct.getAllStructFieldRefs().stream()
                    .map(field -> of(struct.getStructFieldData(value, field), field.getFieldObjectInspector()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        if (inspector instanceof ListObjectInspector list) {
            return list.getList(value) == null
                    ? "null"
                    : list.getList(value).stream()
                            .map(element -> of(element, list.getListElementObjectInspector()))
                            .collect(Collectors.joining(", ", "[", "]"));
        }
        if (inspector instanceof MapObjectInspector map) {
            return map.getMap(value) == null
                    ? "null"
                    : map.getMap(value).entrySet().stream()
                            .map(entry -> of(entry.getKey(), map.getMapKeyObjectInspector()) + " -> "
                                    + of(entry.getValue(), map.getMapValueObjectInspector()))
                            .sorted()
                            .collect(Collectors.joining(", ", "{", "}"));
        }
        PrimitiveObjectInspector scalar = (PrimitiveObjectInspector) inspector;
        Object object = scalar.getPrimitiveJavaObject(value);
        if (object instanceof HiveDecimal decimal) {
            return decimal.bigDecimalValue().setScale(scalar.scale()).toPlainString();
        }
        if (object instanceof HiveChar padded) {
            return padded.getPaddedValue();
        }
        if (object instanceof java.sql.Timestamp timestamp) {
            return timestamp.toString().replaceFirst("\\.0$", "");
        }
        return object instanceof byte[] bytes ? new String(bytes, UTF_8) : String.valueOf(object);
    }
}
