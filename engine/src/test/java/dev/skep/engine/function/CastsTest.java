package dev.skep.engine.function;

import static dev.skep.connector.DataType.BIGINT;
import static dev.skep.connector.DataType.CALENDAR_INTERVAL;
import static dev.skep.connector.DataType.DATE;
import static dev.skep.connector.DataType.DOUBLE;
import static dev.skep.connector.DataType.FLOAT;
import static dev.skep.connector.DataType.INT;
import static dev.skep.connector.DataType.STRING;
import static dev.skep.connector.DataType.TINYINT;
import static dev.skep.connector.DataType.VOID;
import static dev.skep.engine.expression.Trees.ZONE;
import static dev.skep.engine.expression.Trees.assertFails;
import static dev.skep.engine.expression.Trees.call;
import static dev.skep.engine.expression.Trees.cast;
import static dev.skep.engine.expression.Trees.column;
import static dev.skep.engine.expression.Trees.evaluate;
import static dev.skep.engine.expression.Trees.interval;
import static dev.skep.engine.expression.Trees.literal;
import static dev.skep.engine.expression.Trees.text;
import static dev.skep.engine.expression.Trees.vector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.connector.DataType;
import dev.skep.connector.DataType.ArrayType;
import dev.skep.connector.DataType.BoundedString;
import dev.skep.connector.DataType.DecimalType;
import dev.skep.connector.DataType.Kind;
import dev.skep.connector.DataType.StructType;
import dev.skep.connector.Field;
import dev.skep.engine.config.StoreAssignmentPolicy;
import dev.skep.engine.expression.Expression;
import dev.skep.engine.function.value.Intervals;
import dev.skep.engine.vector.ArrayVector;
import dev.skep.engine.vector.StructVector;
import dev.skep.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CastsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ' +007 '                    | INT           | 7
            1.5                         | INT           |
            128                         | TINYINT       |
            -9223372036854775808        | BIGINT        | -9223372036854775808
            9223372036854775808         | BIGINT        |
            -                           | INT           |
            No                          | BOOLEAN       | false
            on                          | BOOLEAN       |
            -inf                        | FLOAT         | -Infinity
            -0.0                        | DOUBLE        | -0.0
            1e3d                        | DOUBLE        | 1000.0
            .                           | DOUBLE        |
            2024-7                      | DATE          | 2024-07-01
            2024-3-5 whatever           | DATE          | 2024-03-05
            2023-02-29                  | DATE          |
            20240101                    | DATE          |
            2024-07 10                  | DATE          |
            2024-12-31T23:30:00-2:00    | TIMESTAMP     | 2024-12-31 17:30:00
            2024-01-01 1:2:3.1234567 UTC| TIMESTAMP     | 2023-12-31 17:02:03.123456
            2024-12-31 23:30:00Z        | TIMESTAMP_NTZ | 2024-12-31 23:30:00
            2024-01-01 24:00:00         | TIMESTAMP     |
            2024-01-01 10:00:00 Mars    | TIMESTAMP     |
            """)
    void readsText(String text, Kind kind, String expected) {
        DataType type = new DataType.Simple(kind);
        assertThat(text(cast(text, type, EvalMode.TRY))).isEqualTo(expected);
        if (expected == null) {
            assertFails(cast(text, type), "CAST_INVALID_INPUT");
        }
    }

    @Test
    void legacyCastsWrapAndCut() {
        assertThat(text(cast(300, TINYINT, EvalMode.LEGACY))).isEqualTo("44");
        assertThat(text(cast("1.9", INT, EvalMode.LEGACY))).isEqualTo("1");
        assertThat(text(cast("x", INT, EvalMode.LEGACY))).isNull();
    }

    @Test
    void aWriteNamesItsColumnAndValue() {
        assertThatThrownBy(() -> text(new Expression.Cast(literal(128), TINYINT, EvalMode.ANSI, ZONE, "tiny")))
                .hasMessageContainingAll("[CAST_OVERFLOW_IN_TABLE_INSERT]", "128", "`tiny`");
    }

    @Test
    void boundedStringsAreTrimmedPaddedOrRefused() {
        assertThat(text(cast("żó", new BoundedString(4, true)))).isEqualTo("żó  ");
        assertThat(text(cast("abc   ", new BoundedString(4, false)))).isEqualTo("abc ");
        assertFails(cast(call("array", "abcde"), new ArrayType(new BoundedString(4, false))), "EXCEED_LIMIT_LENGTH");
    }

    @Test
    void nestedCastsSkipPartsThatNoRowUses() {
        DataType texts = new ArrayType(STRING);
        Vector arrays = new ArrayVector(
                texts, 2, vector(STRING, "bad", "1", null), new int[] {1, 0}, new int[] {2, 1}, new boolean[] {
                    false, true
                });
        assertThat(evaluate(cast(column(0, texts), new ArrayType(INT)), arrays))
                .containsExactly(Arrays.asList(1, null), null);
        DataType struct = new StructType(List.of(new Field("a", STRING)));
        Vector structs = new StructVector(struct, 2, List.of(vector(STRING, "bad", "2")), new boolean[] {true, false});
        assertThat(evaluate(cast(column(0, struct), new StructType(List.of(new Field("b", INT)))), structs))
                .containsExactly(null, List.of(2));
    }

    @Test
    void intervalsPrintAndParse() {
        assertThat(text(interval("-1 day -2.5 seconds"))).isEqualTo("INTERVAL '-1 00:00:02.5' DAY TO SECOND");
        assertThat(text(cast("INTERVAL -'1-2' YEAR TO MONTH", Intervals.YEAR_TO_MONTH)))
                .isEqualTo("INTERVAL '-1-2' YEAR TO MONTH");
        assertThat(text(cast(interval("1 year 2 months"), INT))).isEqualTo("14");
        assertThat(text(cast("14 months 1 week 90 minutes", CALENDAR_INTERVAL)))
                .isEqualTo("1 years 2 months 7 days 1 hours 30 minutes");
        assertFails(cast("1 24:00:00", Intervals.DAY_TO_SECOND), "INVALID_INTERVAL_FORMAT");
        assertThatThrownBy(() -> interval("1 month 2 days")).hasMessageContaining("cannot be mixed");
    }

    @Test
    void typesMeetAsInSpark() {
        assertThat(Coercion.commonType(List.of(INT, FLOAT), EvalMode.ANSI)).contains(DOUBLE);
        assertThat(Coercion.commonType(List.of(INT, STRING, VOID), EvalMode.ANSI))
                .contains(BIGINT);
        assertThat(Coercion.commonType(List.of(INT, new DecimalType(5, 3)), EvalMode.ANSI))
                .contains(new DecimalType(13, 3));
        assertThat(Coercion.commonType(List.of(INT, STRING), EvalMode.LEGACY)).contains(STRING);
        assertThat(Coercion.commonType(List.of(INT, FLOAT), EvalMode.LEGACY)).contains(FLOAT);
        assertThat(Coercion.commonType(List.of(INT, DATE), EvalMode.ANSI)).isEmpty();
        assertThat(Coercion.canStore(DOUBLE, INT, StoreAssignmentPolicy.ANSI)).isTrue();
        assertThat(Coercion.canStore(DOUBLE, INT, StoreAssignmentPolicy.STRICT)).isFalse();
        assertThat(Coercion.canStore(STRING, INT, StoreAssignmentPolicy.ANSI)).isFalse();
        assertThat(Coercion.canStore(STRING, INT, StoreAssignmentPolicy.LEGACY)).isTrue();
    }
}
