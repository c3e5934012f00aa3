package dev.skep.engine.jdbcsource;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Types;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DialectTest {
    /** The figures are those that Oracle's driver reports. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FLOAT        | 126 | -127 | DOUBLE
            REAL         | 63  | -127 | DOUBLE
            FLOAT(10)    | 10  | -127 | DOUBLE
            NUMBER       | 0   | -127 | DECIMAL(38,18)
            NUMBER(5,-2) | 5   | -2   | DECIMAL(7,0)
            NUMBER(2,5)  | 2   | 5    | DECIMAL(5,5)
            """)
    void oraclesNumbersKeepTheirFractions(String declared, int precision, int scale, String expected) {
        SourceColumn column = new SourceColumn(declared, Types.NUMERIC, "number", precision, scale, true);
        assertThat(Dialect.of("jdbc:oracle:thin:").typeOf(column, false).toString())
                .isEqualToIgnoringCase(expected);
    }
}
