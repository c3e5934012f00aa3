package dev.skep.engine.hive.read;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.BoundedString;
import dev.skep.connector.Field;
import dev.skep.connector.Filter;
import dev.skep.engine.function.value.Utf8;
import dev.skep.engine.storage.InputFile;
import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.Batch;
import dev.skep.engine.vector.BatchStream;
import dev.skep.engine.vector.BytesBuilder;
import dev.skep.engine.vector.BytesVector;
import dev.skep.engine.vector.FlatVector;
import dev.skep.engine.vector.Layout;
import dev.skep.engine.vector.MapVector;
import dev.skep.engine.vector.StructVector;
import dev.skep.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Pads CHAR values as they are read, as Spark does, since Hive and CSV writers store them without trailing spaces. */
public final class PaddedChars implements RangeReader {
    private static final byte[] SPACE = {' '};

    private final RangeReader reader;
    private final List<Field> declared;

    private PaddedChars(RangeReader reader, List<Field> declared) {
        this.reader = reader;
        this.declared = declared;
    }

    public static RangeReader over(RangeReader reader, List<Field> declared) {
        List<Field> padded =
                declared.stream().filter(column -> holdsChar(column.type())).toList();
        return padded.isEmpty() ? reader : new PaddedChars(reader, padded);
    }

    @Override
    public BatchStream read(
            InputFile file, long start, long end, List<Field> stored, List<Field> wanted, List<Filter> filters) {
        BatchStream batches = reader.read(
                file,
                start,
                end,
                stored,
                wanted,
                filters.stream().filter(this::holdsUnpadded).toList());
        return new BatchStream() {
            @Override
            public @Nullable Batch next() {
                Batch batch = batches.next();
                if (batch == null) {
                    return null;
                }
                List<Vector> columns = new ArrayList<>(batch.columns());
                for (Field column : declared) {
                    int position = Field.indexOf(wanted, column.name());
                    if (position >= 0) {
                        columns.set(position, pad(columns.get(position), column.type()));
                    }
                }
                return new Batch(columns, batch.size());
            }

            @Override
            public void close() {
                batches.close();
            }
        };
    }

    /** Whether a filter says the same of a file's own values. */
    private boolean holdsUnpadded(Filter filter) {
        if (filter instanceof Filter.Comparison comparison) {
            return Field.indexOf(declared, comparison.column()) < 0;
        } else if (filter instanceof Filter.OneOf oneOf) {
            return Field.indexOf(declared, oneOf.column()) < 0;
        } else if (filter instanceof Filter.AllOf all) {
            return all.filters().stream().allMatch(this::holdsUnpadded);
        }
        return !(filter instanceof Filter.AnyOf any) || any.filters().stream().allMatch(this::holdsUnpadded);
    }

    private static boolean holdsChar(DataType type) {
        return (type instanceof BoundedString bounded && bounded.padded())
                || Layout.childTypes(type).stream().anyMatch(PaddedChars::holdsChar);
    }

    private static Vector pad(Vector vector, DataType type) {
        if (!holdsChar(type)) {
            return vector;
        }
        if (type instanceof BoundedString bounded) {
            return padStrings(vector, bounded.length());
        }
        FlatVector flat = vector.flatten();
        List<DataType> children = Layout.childTypes(type);
        if (flat instanceof ArrayVector arrays) {
            return new ArrayVector(
                    flat.type(),
                    flat.size(),
                    pad(arrays.elements(), children.get(0)),
                    arrays.starts(),
                    arrays.lengths(),
                    flat.nulls());
        }
        if (flat instanceof MapVector maps) {
            return new MapVector(
                    flat.type(),
                    flat.size(),
                    pad(maps.keys(), children.get(0)),
                    pad(maps.values(), children.get(1)),
                    maps.starts(),
                    maps.lengths(),
                    flat.nulls());
        }
        List<Vector> fields = IntStream.range(0, children.size())
                .mapToObj(i -> pad(flat.asStructs().fields().get(i), children.get(i)))
                .toList();
        return new StructVector(flat.type(), flat.size(), fields, flat.nulls());
    }

    private static Vector padStrings(Vector vector, int length) {
        if (IntStream.range(0, vector.size()).allMatch(row -> missingSpaces(vector, row, length) <= 0)) {
            return vector;
        }
        BytesBuilder padded = new BytesBuilder(vector.type());
        for (int row = 0; row < vector.size(); row++) {
            padded.append(vector, row);
            for (int missing = missingSpaces(vector, row, length); missing > 0; missing--) {
                padded.extendLast(SPACE, 0, 1);
            }
        }
        return padded.build();
    }

    private static int missingSpaces(Vector vector, int row, int length) {
        if (vector.isNull(row)) {
            return 0;
        }
        BytesVector strings = vector.base().asBytes();
        int slot = vector.baseRow(row);
        int start = strings.starts()[slot];
        return length - Utf8.count(strings.data(), start, start + strings.lengths()[slot]);
    }
}
