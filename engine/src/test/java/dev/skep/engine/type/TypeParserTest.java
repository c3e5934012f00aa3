package dev.skep.engine.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skep.connector.DataType;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypeParserTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "void",
                "timestamp_ntz",
                "decimal(38,38)",
                "interval",
                "interval day to second",
                "struct<>",
                "map<tinyint,array<interval year>>",
                "struct<unit price:bigint,$a-b:struct<c:interval>>"
            })
    void readsWhatATypePrintsAndItsJson(String text) throws IOException {
        DataType type = TypeParser.parseStored(text);
        assertThat(type).hasToString(text);
        SparkTypeReader reader = leaf -> TypeParser.parseStored(leaf.asText());
        assertThat(reader.read(new ObjectMapper().readTree(SparkTypes.toJson(type))))
                .isEqualTo(type);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "null|void",
                "DECIMAL|decimal(10,0)",
                "decimal(7)|decimal(7,0)",
                "MAP< long, decimal(7, 2) >|map<bigint,decimal(7,2)>",
                "struct<`a`: VARCHAR(3)>|struct<a:varchar(3)>"
            })
    void readsOtherEnginesSpellings(String stored, String printed) {
        assertThat(TypeParser.parseStored(stored)).hasToString(printed);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "variant",
                "uniontype<int,string>",
                "array<int",
                "int int",
                "char",
                "varchar(x)",
                "decimal(39,0)",
                "struct<a>",
                "interval year to day",
                "timestamp with local time zone",
                "string collate UNICODE"
            })
    void namesTheTextThatIsNoType(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TypeParser.parseStored(text))
                .withMessage(text);
    }

    @Test
    void aSchemaMayBeAListOfColumns() {
        assertThat(TypeParser.parseSchema("`a``b` INT NOT NULL COMMENT 'x, y', interval: INTERVAL DAY"))
                .hasToString("struct<a`b:int,interval:interval day>");
        assertThatThrownBy(() -> TypeParser.parseSchema("a CHAR(2)")).hasMessageContaining("UNSUPPORTED_DATATYPE");
        assertThatThrownBy(() -> TypeParser.parseSchema("array<".repeat(200)))
                .hasMessageContaining("STATEMENT_TOO_COMPLEX");
    }
}
