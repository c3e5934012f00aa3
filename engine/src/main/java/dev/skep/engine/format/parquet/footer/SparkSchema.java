package dev.skep.engine.format.parquet.footer;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import dev.skep.engine.type.SparkTypeReader;
import dev.skep.engine.type.TypeParser;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** The row type that Spark keeps in a footer as JSON. Nothing else there tells an interval from an integer. */
public final class SparkSchema {
    public static final String KEY = "org.apache.spark.sql.parquet.row.metadata";
    private static final String INTERVAL = "interval ";

    private SparkSchema() {}

    /** The type that a Parquet schema implies, with intervals where Spark's schema has them. */
    static DataType withIntervals(DataType type, String json) {
        if (!json.contains(INTERVAL)) {
            return type;
        }
        // Spark may have types that Skep lacks, so no other leaf is parsed.
        SparkTypeReader intervals =
                leaf -> leaf.asText().startsWith(INTERVAL) ? TypeParser.parseStored(leaf.asText()) : DataType.VOID;
        try {
            return overlay(type, intervals.read(new ObjectMapper().readTree(json)));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static DataType overlay(DataType type, DataType sparks) {
        if (type instanceof StructType struct && sparks instanceof StructType described) {
            List<Field> fields = new ArrayList<>(struct.fields());
            for (int i = 0; i < Math.min(fields.size(), described.fields().size()); i++) {
                fields.set(
                        i,
                        new Field(
                                fields.get(i).name(),
                                overlay(
                                        fields.get(i).type(),
                                        described.fields().get(i).type())));
            }
            return new StructType(fields);
        }
        if (type instanceof ArrayType array && sparks instanceof ArrayType described) {
            return new ArrayType(overlay(array.element(), described.element()));
        }
        if (type instanceof DataType.MapType map && sparks instanceof DataType.MapType described) {
            return new DataType.MapType(overlay(map.key(), described.key()), overlay(map.value(), described.value()));
        }
        return sparks instanceof DataType.IntervalType && !type.kind().isNested() ? sparks : type;
    }
}
