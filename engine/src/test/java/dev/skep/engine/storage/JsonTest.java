package dev.skep.engine.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.connector.DataType;
import dev.skep.engine.type.TypeParser;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The bytes here are the stored format. */
class JsonTest {
    record Sample(
            String name,
            long rows,
            boolean kept,
            Long bytes,
            TimeUnit unit,
            List<DataType> types,
            Map<String, List<String>> tags) {}

    private static final Sample SAMPLE = new Sample(
            "é\"\n",
            1L << 40,
            true,
            null,
            TimeUnit.DAYS,
            List.of(
                    TypeParser.parseStored("decimal(5,2)"),
                    TypeParser.parseStored("map<int,array<struct<a:char(2)>>>")),
            Map.of("k", List.of("v")));
    private static final String STORED = """
            {"name":"é\\"\\n","rows":1099511627776,"kept":true,"unit":"DAYS","types":["decimal(5,2)",\
            {"key":"int","value":{"element":{"fields":[{"name":"a","type":"char(2)"}]}}}],"tags":{"k":["v"]}}\
            """;

    private static Sample read(String text, boolean strict) throws IOException {
        return Json.decode(text.getBytes(UTF_8), Sample.class, strict);
    }

    @Test
    void writesComponentsInOrderAndLeavesOutNulls() throws IOException {
        assertThat(new String(Json.toBytes(SAMPLE), UTF_8)).isEqualTo(STORED);
        assertThat(read(STORED, true)).isEqualTo(SAMPLE);
    }

    @Test
    void skipsWhatALaterVersionAddedOnlyIfAsked() throws IOException {
        String text = "{'later':{'rows':[1]},'name':'a','kept':null}".replace('\'', '"');
        assertThat(read(text, false)).isEqualTo(new Sample("a", 0, false, null, null, null, null));
        assertThatThrownBy(() -> read(text, true)).hasMessageContaining("later");
    }

    @Test
    void refusesAFileThatIsCutAnywhere() {
        for (int length = 0; length < STORED.length(); length++) {
            String cut = STORED.substring(0, length);
            assertThatThrownBy(() -> read(cut, true)).as(cut).isInstanceOf(IOException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[]",
                "{'name':{}}",
                "{'rows':'x'}",
                "{'kept':1}",
                "{'unit':'WEEKS'}",
                "{'types':'int'}",
                "{'tags':[]}"
            })
    void refusesAValueOfAnotherShape(String text) {
        assertThatThrownBy(() -> read(text.replace('\'', '"'), true)).isInstanceOf(IOException.class);
    }
}
