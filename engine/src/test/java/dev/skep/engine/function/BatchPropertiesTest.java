package dev.skep.engine.function;

import static dev.skep.connector.DataType.DOUBLE;
import static dev.skep.connector.DataType.INT;
import static dev.skep.connector.DataType.STRING;
import static dev.skep.engine.expression.Trees.call;
import static dev.skep.engine.expression.Trees.column;
import static dev.skep.engine.expression.Trees.evaluate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The loops over whole batches give what the JDK gives for each value. */
class BatchPropertiesTest {
    private final Random random = new Random(32);

    @Test
    void searchesSeeOnlyTheirOwnRow() {
        List<String> texts = Stream.generate(() -> word("abé", 30)).limit(200).toList();
        Vector strings = Vector.of(STRING, texts);
        for (int i = 0; i < 200; i++) {
            String pattern = word("abé%%", 9);
            String piece = word("abé", 5);
            assertThat(evaluate(call("like", column(0, STRING), pattern), strings))
                    .isEqualTo(texts.stream()
                            .map(text -> text.matches(pattern.replace("%", ".*")))
                            .toList());
            assertThat(evaluate(call("instr", column(0, STRING), piece), strings))
                    .isEqualTo(
                            texts.stream().map(text -> text.indexOf(piece) + 1).toList());
        }
        assertThat(evaluate(call("substr", column(0, STRING), 3, 4), strings))
                .isEqualTo(texts.stream()
                        .map(text -> text.substring(Math.min(2, text.length()), Math.min(6, text.length())))
                        .toList());
    }

    @Test
    void doublesRoundAsTheirDigitsDo() {
        List<Double> numbers = Stream.generate(
                        () -> BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(7))
                                .doubleValue())
                .limit(4000)
                .toList();
        for (int places : new int[] {-2, 0, 1, 2, 5}) {
            assertThat(evaluate(call("round", column(0, DOUBLE), places), Vector.of(DOUBLE, numbers)))
                    .isEqualTo(numbers.stream()
                            .map(number -> BigDecimal.valueOf(number)
                                    .setScale(places, RoundingMode.HALF_UP)
                                    .doubleValue())
                            .toList());
        }
    }

    @Test
    void attemptsLoseOnlyTheRowsThatFail() {
        List<Integer> numbers = random.ints(500).boxed().toList();
        assertThat(evaluate(call("try_add", column(0, INT), 1 << 30), Vector.of(INT, numbers)))
                .isEqualTo(numbers.stream()
                        .map(number -> number >= 1 << 30 ? null : number + (1 << 30))
                        .toList());
    }

    private String word(String letters, int longest) {
        return random.ints(random.nextInt(longest), 0, letters.length())
                .mapToObj(i -> letters.substring(i, i + 1))
                .collect(Collectors.joining());
    }
}
