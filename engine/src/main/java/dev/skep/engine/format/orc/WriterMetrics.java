package dev.skep.engine.format.orc;

import dev.skep.connector.DataType;
import dev.skep.connector.Field;
import dev.skep.engine.format.FieldId;
import dev.skep.engine.format.FileMetrics;
import dev.skep.engine.vector.Layout;
import dev.skep.engine.vector.LongValues;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import org.apache.orc.BooleanColumnStatistics;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.DateColumnStatistics;
import org.apache.orc.DecimalColumnStatistics;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.StringColumnStatistics;
import org.apache.orc.StripeInformation;
import org.apache.orc.TimestampColumnStatistics;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.jspecify.annotations.Nullable;

/** A file's metrics, from the statistics that the library's writer still holds when it has closed. */
final class WriterMetrics {
    private final ColumnStatistics[] statistics;
    private final IntToLongFunction elements;
    private final boolean proleptic;
    private final Map<Integer, FileMetrics.Column> leaves = new HashMap<>();

    private WriterMetrics(ColumnStatistics[] statistics, IntToLongFunction elements, boolean proleptic) {
        this.statistics = statistics;
        this.elements = elements;
        this.proleptic = proleptic;
    }

    static FileMetrics of(
            Writer writer, List<Field> columns, List<FieldId> ids, IntToLongFunction elements, boolean proleptic) {
        try {
            WriterMetrics metrics = new WriterMetrics(writer.getStatistics(), elements, proleptic);
            metrics.addChildren(writer.getSchema(), new DataType.StructType(columns), ids, writer.getNumberOfRows());
            return new FileMetrics(
                    writer.getNumberOfRows(),
                    metrics.leaves,
                    writer.getStripes().stream()
                            .map(StripeInformation::getOffset)
                            .toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** ORC counts only values that are not NULL, so {@code values} says how many there are with the NULLs. */
    private void addChildren(TypeDescription parent, DataType parentType, List<FieldId> ids, long values) {
        List<DataType> types = Layout.childTypes(parentType);
        for (int i = 0; i < ids.size(); i++) {
            TypeDescription child = parent.getChildren().get(i);
            DataType type = types.get(i);
            if (type.kind().isNested()) {
                long within = type.kind() == DataType.Kind.STRUCT
                        ? values
                        : elements.applyAsLong(ids.get(i).id());
                addChildren(child, type, ids.get(i).children(), within);
            } else {
                ColumnStatistics leaf = statistics[child.getId()];
                leaves.put(
                        ids.get(i).id(),
                        new FileMetrics.Column(
                                leaf.getBytesOnDisk(),
                                values,
                                values - leaf.getNumberOfValues(),
                                0,
                                bound(leaf, type, false),
                                bound(leaf, type, true)));
            }
        }
    }

    private @Nullable Object bound(ColumnStatistics leaf, DataType type, boolean upper) {
        if (leaf.getNumberOfValues() == 0) {
            return null;
        }
        if (leaf instanceof BooleanColumnStatistics flags) {
            return upper ? flags.getTrueCount() > 0 : flags.getFalseCount() == 0;
        }
        if (leaf instanceof IntegerColumnStatistics integers) {
            return LongValues.decode(type, upper ? integers.getMaximum() : integers.getMinimum());
        }
        if (leaf instanceof DecimalColumnStatistics decimals) {
            return (upper ? decimals.getMaximum() : decimals.getMinimum())
                    .bigDecimalValue()
                    .setScale(((DataType.DecimalType) type).scale());
        }
        if (leaf instanceof StringColumnStatistics strings) {
            return upper ? strings.getUpperBound() : strings.getLowerBound();
        }
        if (leaf instanceof DateColumnStatistics dates && proleptic) {
            return LocalDate.ofEpochDay(upper ? dates.getMaximumDayOfEpoch() : dates.getMinimumDayOfEpoch());
        }
        // These are readings of the JVM's clock, which keep the order of instants only if it never changes.
        if (leaf instanceof TimestampColumnStatistics times
                && proleptic
                && ZoneId.systemDefault().getRules().isFixedOffset()) {
            return (upper ? times.getMaximum() : times.getMinimum()).toInstant();
        }
        return null;
    }
}
