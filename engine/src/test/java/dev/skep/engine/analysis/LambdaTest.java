package dev.skep.engine.analysis;

import static dev.skep.engine.analysis.SampleCatalog.ANSI;
import static dev.skep.engine.analysis.SampleCatalog.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.optimizer.Optimizer;
import dev.skep.engine.plan.Plan;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LambdaTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '#', textBlock = """
            transform(a, (x, i) -> x * n + i) | [6, null, 4]; []; null
            transform(a, x -> transform(array(1, 2), n -> n + x)) | [[4, 5], [null, null], [2, 3]]; []; null
            transform(a, x -> array(named_struct('f', x)).f) | [[3], [null], [1]]; []; null
            filter(a, x -> x < n) | [1]; []; null
            exists(a, x -> x = 1), exists(a, x -> x = 9), forall(a, x -> x > 1) | true null false; false false true; null null null
            exists(a, x -> 1 / (x - 1) > 0) | true; false; null
            aggregate(a, n, (s, x) -> s + nvl(x, 0), s -> -s) | -6; -5; null
            array_sort(a) | [1, 3, null]; []; null
            zip_with(a, array(n), (x, y) -> nvl(x, 0) + nvl(y, 0)) | [5, 0, 1]; [5]; null
            map_filter(map(1, n), (k, v) -> v > 2) | {}; {1=5}; {1=7}
            transform_keys(transform_values(map(1, n), (k, v) -> k + v), (k, v) -> -k) | {-1=3}; {-1=6}; {-1=8}
            map_zip_with(map(2, 1), map(n, 4), (k, x, y) -> x + y) | {2=5}; {2=null, 5=null}; {2=null, 7=null}
            """)
    void answersAlikeWithAndWithoutTheOptimizer(String items, String rows) {
        Plan plan = ANSI.analyze(
                "SELECT " + items + " FROM VALUES (array(3, NULL, 1), 2), (array(), 5), (NULL, 7) v(a, n)");
        assertThat(run(plan)).isEqualTo(rows);
        assertThat(run(Optimizer.optimize(plan))).isEqualTo(rows);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '#', textBlock = """
            transform(1, x -> x) | needs ARRAY
            exists(array(1), (x, i) -> true) | NUM_ARGS_MISMATCH
            transform(array(1), (x, X) -> 1) | DUPLICATE_ARG_NAMES
            aggregate(array(1.5), 0, (s, x) -> s + x) | Cast the start
            abs(x -> 1) | NON_HIGHER_ORDER_FUNCTION
            transform(array(1), x -> (SELECT x)) | a subquery in a lambda
            array_sort(array(1, NULL), (x, y) -> x - y) | comparator of array_sort gave NULL
            transform_keys(map(1, 1, 2, 2), (k, v) -> 0) | DUPLICATED_MAP_KEY
            """)
    void refuses(String item, String message) {
        assertThatThrownBy(() -> run(ANSI.analyze("SELECT " + item))).hasMessageContaining(message);
    }

    @Test
    void sortsStablyAndFoldsArraysOfManyLengthsInOneBatch() {
        Random random = new Random(7);
        List<List<Integer>> arrays = Stream.generate(() ->
                        random.ints(1 + random.nextInt(40), 0, 100).boxed().toList())
                .limit(200)
                .toList();
        String rows = arrays.stream()
                .map(array -> "(" + array.toString().replace("[", "array(").replace(']', ')') + ")")
                .collect(Collectors.joining(", "));
        String expected = arrays.stream()
                .map(array ->
                        array.stream().sorted(Comparator.comparing(x -> x % 10)).toList() + " "
                                + array.stream().map(String::valueOf).collect(Collectors.joining()))
                .collect(Collectors.joining("; "));
        assertThat(run(ANSI.analyze(
                        "SELECT array_sort(col1, (x, y) -> x % 10 - y % 10), aggregate(col1, '', (s, x) -> s || x) FROM VALUES "
                                + rows)))
                .isEqualTo(expected);
    }

    @Test
    void keepsVariablesApartWhenTheOptimizerPutsOneLambdaInAnother() {
        assertThat(
                        run(
                                Optimizer.optimize(
                                        ANSI.analyze(
                                                "SELECT transform(array(1L, 2L), x -> x + inside[0]) FROM (SELECT transform(array(id), x -> x * 10) inside FROM range(1, 3))"))))
                .isEqualTo("[11, 12]; [21, 22]");
    }

    @Test
    void matchesStructFieldsByNameInsideArraysAndMaps() {
        assertThat(
                        run(
                                ANSI.analyze(
                                        "INSERT INTO collections BY NAME SELECT array(s, NULL) a, map(0, s) m FROM (SELECT named_struct('y', 1, 'x', 2) s)")))
                .isEqualTo("[[2, 1], null] {0=[2, 1]}");
    }
}
