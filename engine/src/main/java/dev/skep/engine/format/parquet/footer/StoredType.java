package dev.skep.engine.format.parquet.footer;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.DecimalType;
import java.util.Optional;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/** A leaf's physical type and what it means, from either the old annotations or the new. */
public record StoredType(Type physical, Meaning meaning, int precision, int scale) {
    public enum Meaning {
        NONE,
        /** The column has no type, and only NULLs. */
        NULL,
        STRING,
        DECIMAL,
        DATE,
        /** An integer of {@code precision} bits. */
        SIGNED,
        UNSIGNED,
        /** Of {@code scale} fractional digits. */
        TIMESTAMP,
        TIMESTAMP_NTZ,
        OTHER
    }

    public static StoredType of(SchemaElement element) {
        LogicalType logical = element.logicalType;
        Type physical = element.type;
        if (physical == Type.INT96) {
            return new StoredType(physical, Meaning.TIMESTAMP, 0, 6);
        }
        if (logical == null || !logical.isSet()) {
            return ofConverted(element);
        }
        return switch (logical.getSetField()) {
            case STRING, ENUM, JSON -> new StoredType(physical, Meaning.STRING, 0, 0);
            case DECIMAL ->
                new StoredType(physical, Meaning.DECIMAL, logical.getDECIMAL().precision, logical.getDECIMAL().scale);
            case DATE -> new StoredType(physical, Meaning.DATE, 0, 0);
            case INTEGER ->
                new StoredType(
                        physical,
                        logical.getINTEGER().isSigned ? Meaning.SIGNED : Meaning.UNSIGNED,
                        logical.getINTEGER().bitWidth,
                        0);
            case TIMESTAMP -> {
                TimestampType timestamp = logical.getTIMESTAMP();
                int digits = timestamp.unit.isSetMILLIS() ? 3 : timestamp.unit.isSetMICROS() ? 6 : 9;
                yield new StoredType(
                        physical, timestamp.isAdjustedToUTC ? Meaning.TIMESTAMP : Meaning.TIMESTAMP_NTZ, 0, digits);
            }
            case BSON -> new StoredType(physical, Meaning.NONE, 0, 0);
            case UNKNOWN -> new StoredType(physical, Meaning.NULL, 0, 0);
            default -> new StoredType(physical, Meaning.OTHER, 0, 0);
        };
    }

    private static StoredType ofConverted(SchemaElement element) {
        Type physical = element.type;
        ConvertedType converted = element.converted_type;
        if (converted == null) {
            return new StoredType(physical, Meaning.NONE, 0, 0);
        }
        return switch (converted) {
            case UTF8, ENUM, JSON -> new StoredType(physical, Meaning.STRING, 0, 0);
            case DECIMAL -> new StoredType(physical, Meaning.DECIMAL, element.precision, element.scale);
            case DATE -> new StoredType(physical, Meaning.DATE, 0, 0);
            case INT_8, INT_16, INT_32, INT_64 -> new StoredType(physical, Meaning.SIGNED, bits(converted), 0);
            case UINT_8, UINT_16, UINT_32, UINT_64 -> new StoredType(physical, Meaning.UNSIGNED, bits(converted), 0);
            case TIMESTAMP_MILLIS -> new StoredType(physical, Meaning.TIMESTAMP, 0, 3);
            case TIMESTAMP_MICROS -> new StoredType(physical, Meaning.TIMESTAMP, 0, 6);
            case BSON -> new StoredType(physical, Meaning.NONE, 0, 0);
            default -> new StoredType(physical, Meaning.OTHER, 0, 0);
        };
    }

    private static int bits(ConvertedType integer) {
        return Integer.parseInt(integer.name().substring(integer.name().indexOf('_') + 1));
    }

    /** The type that is inferred, if it has one. */
    Optional<DataType> sqlType() {
        return Optional.ofNullable(
                switch (meaning) {
                    case NONE -> unannotatedType();
                    case NULL -> DataType.VOID;
                    case STRING -> isBinary() ? DataType.STRING : null;
                    case DECIMAL ->
                        scale >= 0 && precision >= Math.max(1, scale) && precision <= DecimalType.MAX_PRECISION
                                ? new DecimalType(precision, scale)
                                : null;
                    case DATE -> physical == Type.INT32 ? DataType.DATE : null;
                    case SIGNED -> integerType(precision);
                    case UNSIGNED -> integerType(precision * 2);
                    case TIMESTAMP -> DataType.TIMESTAMP;
                    case TIMESTAMP_NTZ -> DataType.TIMESTAMP_NTZ;
                    case OTHER -> null;
                });
    }

    public boolean isNanoseconds() {
        return scale == 9 && meaning != Meaning.DECIMAL;
    }

    public boolean isBinary() {
        return physical == Type.BYTE_ARRAY || physical == Type.FIXED_LEN_BYTE_ARRAY;
    }

    public DataType unannotatedType() {
        return switch (physical) {
            case BOOLEAN -> DataType.BOOLEAN;
            case INT32 -> DataType.INT;
            case INT64 -> DataType.BIGINT;
            case INT96 -> DataType.TIMESTAMP;
            case FLOAT -> DataType.FLOAT;
            case DOUBLE -> DataType.DOUBLE;
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> DataType.BINARY;
        };
    }

    private static DataType integerType(int bits) {
        return switch (bits) {
            case 8 -> DataType.TINYINT;
            case 16 -> DataType.SMALLINT;
            case 32 -> DataType.INT;
            case 64 -> DataType.BIGINT;
            default -> new DecimalType(20, 0);
        };
    }

    @Override
    public String toString() {
        return physical
                + sqlType().map(type -> " (" + type + ")").orElse(" with an annotation that SQL has no type for");
    }
}
