package dev.skep.engine.format.orc;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.Kind;
import dev.skep.engine.error.Condition;
import dev.skep.engine.format.CutDigits;
import dev.skep.engine.function.Casts;
import dev.skep.engine.function.Coercion;
import dev.skep.engine.function.EvalMode;
import dev.skep.engine.function.Kernel;
import dev.skep.engine.vector.Layout;
import dev.skep.engine.vector.Ordering;
import dev.skep.engine.vector.Vector;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Casts a file's values to another declared type. The library's own conversions give NULL for what does not fit. */
final class Conversion {
    private final DataType from;
    private final DataType wanted;
    private final CutDigits cut;
    private final Kernel cast;

    /** Present if the cast may round. */
    private final @Nullable Kernel castBack;

    Conversion(DataType found, DataType wanted, CutDigits cut) {
        this.wanted = wanted;
        this.cut = cut;
        from = OrcTypes.unmarked(found);
        DataType to = found.kind() == Kind.DATE ? wanted : OrcTypes.unmarked(wanted);
        // ORC's timestamps are times on the JVM's clock.
        ZoneId zone = ZoneId.systemDefault();
        cast = Casts.kernel(from, to, EvalMode.TRY, zone, null);
        boolean exact = Layout.of(from) == Layout.BYTES
                || Layout.of(to) == Layout.BYTES
                || (from.kind().isNumeric()
                        && to.kind().isNumeric()
                        && from.kind().isFloating() == to.kind().isFloating()
                        && Coercion.widens(from, to));
        castBack = exact ? null : Casts.kernel(to, from, EvalMode.TRY, zone, null);
    }

    /** Whether a cast leads from the one type to the other. Spark's marked integers can only be taken for integers. */
    static boolean exists(DataType found, DataType wanted) {
        if (found.kind().isNested() || wanted.kind().isNested()) {
            return false;
        }
        if (found.kind() == wanted.kind()) {
            return true;
        }
        if (OrcTypes.isMarked(wanted)) {
            return found.kind().isIntegral() || (found.kind() == Kind.DATE && wanted.kind() == Kind.TIMESTAMP_NTZ);
        }
        return OrcTypes.isMarked(found) ? wanted.kind().isIntegral() : Coercion.canCast(found, wanted, EvalMode.TRY);
    }

    Vector apply(Vector stored) {
        int size = stored.size();
        Vector values = stored.withType(from);
        Vector result = cast.apply(List.of(values), size);
        Vector back = castBack == null ? null : castBack.apply(List.of(result), size);
        int rounded = 0;
        for (int row = 0; row < size; row++) {
            if (values.isNull(row)) {
                continue;
            }
            boolean changed = back != null && (back.isNull(row) || Ordering.compare(values, row, back, row) != 0);
            if (result.isNull(row)
                    || (changed && wanted.kind().isFloating() && Double.isInfinite(result.getDouble(row)))) {
                throw Condition.FAILED_READ_FILE.error(
                        "Column `" + cut.column() + "` of " + cut.location() + " holds the "
                                + from + " value " + values.getObject(row) + ", which cannot be read as " + wanted
                                + ". Declare the column with the type that the file has.");
            }
            rounded += changed ? 1 : 0;
        }
        if (rounded > 0) {
            cut.report(from + " values that are rounded to " + wanted, rounded);
        }
        return result.withType(wanted);
    }
}
