package dev.skep.test;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Draws column types, and values of them, each spelt for both Skep and DuckDB. */
final class RandomTypes {
    /** @param parameter what JDBC binds, for a scalar */
    record Value(String skep, String duck, @Nullable Object parameter) {}

    record ColumnType(String skep, String duck, Supplier<Value> values) {}

    private static final List<String> TEXT =
            List.of("a", "Z", " ", "/", "=", "%", "%2F", ":", "'", "\\", "#", "?", "*", "..", "+", "\"", "[", "{");
    private static final List<String> WIDE_TEXT = List.of("", "plain", "żółw", "🐝", "\t\n", "'", "long ".repeat(60));

    private final Random random;

    RandomTypes(Random random) {
        this.random = random;
    }

    Value valueOrNull(ColumnType type) {
        return random.nextInt(5) == 0
                ? new Value("CAST(NULL AS " + type.skep() + ")", "CAST(NULL AS " + type.duck() + ")", null)
                : type.values().get();
    }

    ColumnType partitionText() {
        return scalar("STRING", "VARCHAR", () -> pick(TEXT) + pick(TEXT) + pick(TEXT));
    }

    List<ColumnType> scalars() {
        int precision = 1 + random.nextInt(38);
        return List.of(
                scalar("BOOLEAN", "BOOLEAN", random::nextBoolean),
                scalar("TINYINT", "TINYINT", () -> (byte) random.nextInt()),
                scalar("SMALLINT", "SMALLINT", () -> (short) random.nextInt()),
                scalar("INT", "INT", () -> pick(List.of(random.nextInt(), Integer.MIN_VALUE, Integer.MAX_VALUE))),
                scalar("BIGINT", "BIGINT", () -> pick(List.of(random.nextLong(), Long.MIN_VALUE, Long.MAX_VALUE))),
                scalar(
                        "FLOAT",
                        "FLOAT",
                        () -> pick(
                                List.of(Float.intBitsToFloat(random.nextInt()), Float.NaN, Float.NEGATIVE_INFINITY))),
                scalar(
                        "DOUBLE",
                        "DOUBLE",
                        () -> pick(List.of(Double.longBitsToDouble(random.nextLong()), Double.NaN, Double.MIN_VALUE))),
                decimal(precision),
                decimal(38),
                scalar("STRING", "VARCHAR", () -> pick(WIDE_TEXT) + pick(WIDE_TEXT)),
                new ColumnType("BINARY", "BLOB", this::binary),
                scalar("DATE", "DATE", this::date),
                scalar("TIMESTAMP_NTZ", "TIMESTAMP", this::dateTime),
                scalar("TIMESTAMP", "TIMESTAMPTZ", () -> dateTime().toInstant(ZoneOffset.UTC)));
    }

    ColumnType nested(int depth) {
        if (depth == 0) {
            return pick(scalars());
        }
        ColumnType inner = nested(depth - 1);
        return switch (random.nextInt(3)) {
            case 0 ->
                new ColumnType(
                        "ARRAY<" + inner.skep() + ">",
                        inner.duck() + "[]",
                        () -> compose(random.nextInt(4), i -> valueOrNull(inner), "array(%s)", "%2$s", "[%s]", "%2$s"));
            case 1 ->
                new ColumnType(
                        "MAP<STRING, " + inner.skep() + ">",
                        "MAP(VARCHAR, " + inner.duck() + ")",
                        () -> compose(
                                random.nextInt(4),
                                i -> valueOrNull(inner),
                                "map(%s)",
                                "'k%d', %s",
                                "MAP {%s}",
                                "'k%d': %s"));
            default -> {
                ColumnType other = nested(random.nextInt(depth));
                yield new ColumnType(
                        "STRUCT<f0: %s, f1: %s>".formatted(inner.skep(), other.skep()),
                        "STRUCT(f0 %s, f1 %s)".formatted(inner.duck(), other.duck()),
                        () -> compose(
                                2,
                                i -> valueOrNull(i == 0 ? inner : other),
                                "named_struct(%s)",
                                "'f%d', %s",
                                "{%s}",
                                "'f%d': %s"));
            }
        };
    }

    private static Value compose(
            int size, IntFunction<Value> items, String skepWhole, String skepItem, String duckWhole, String duckItem) {
        StringJoiner skep = new StringJoiner(", ");
        StringJoiner duck = new StringJoiner(", ");
        for (int i = 0; i < size; i++) {
            Value item = items.apply(i);
            skep.add(skepItem.formatted(i, item.skep()));
            duck.add(duckItem.formatted(i, item.duck()));
        }
        return new Value(skepWhole.formatted(skep), duckWhole.formatted(duck), null);
    }

    private static ColumnType scalar(String skep, String duck, Supplier<Object> values) {
        return new ColumnType(skep, duck, () -> {
            Object value = values.get();
            String text = value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
            return new Value(
                    "CAST('%s' AS %s)".formatted(text.replace("\\", "\\\\").replace("'", "\\'"), skep),
                    "CAST('%s' AS %s)".formatted(text.replace("'", "''"), duck),
                    value);
        });
    }

    private ColumnType decimal(int precision) {
        int scale = random.nextInt(precision + 1);
        String name = "DECIMAL(%d,%d)".formatted(precision, scale);
        return scalar(name, name, () -> {
            BigInteger digits = new BigInteger(130, random).mod(BigInteger.TEN.pow(precision));
            return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale);
        });
    }

    private Value binary() {
        byte[] bytes = new byte[random.nextInt(6)];
        random.nextBytes(bytes);
        String hex = HexFormat.of().formatHex(bytes);
        return new Value("X'" + hex + "'", "unhex('" + hex + "')", bytes);
    }

    private LocalDate date() {
        return LocalDate.of(1 + random.nextInt(9998), 1, 1).plusDays(random.nextInt(365));
    }

    private LocalDateTime dateTime() {
        return date().atStartOfDay().plusNanos(random.nextLong(86_400_000_000L) * 1000);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
