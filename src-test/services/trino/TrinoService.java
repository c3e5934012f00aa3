import io.trino.Session;
import io.trino.plugin.hive.HivePlugin;
import io.trino.spi.type.RowType;
import io.trino.spi.type.SqlTimestamp;
import io.trino.spi.type.SqlVarbinary;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import io.trino.testing.MaterializedResult;
import io.trino.testing.StandaloneQueryRunner;
import io.trino.testing.TestingSession;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Trino with Hive's connector, on the metastore that the argument names. Each line of input is a query, and the answer
 * is the path of a file with its rows, or its error. Trino needs Java 25, so this is run from source.
 */
public final class TrinoService {
    public static void main(String[] arguments) throws Exception {
        // Trino turns the standard streams into its log.
        PrintStream answers = System.out;
        Session session = TestingSession.testSessionBuilder()
                .setCatalog("hive")
                .setTimeZoneKey(TimeZoneKey.UTC_KEY)
                .build();
        StandaloneQueryRunner trino = new StandaloneQueryRunner(session);
        trino.installPlugin(new HivePlugin());
        trino.createCatalog(
                "hive",
                "hive",
                Map.of(
                        "hive.metastore.uri", arguments[0],
                        "hive.timestamp-precision", "MICROSECONDS",
                        "fs.hadoop.enabled", "true"));
        answers.println("READY");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String query = input.readLine(); query != null; query = input.readLine()) {
            List<String> rows;
            try {
                MaterializedResult result = trino.execute(query);
                rows = result.getMaterializedRows().stream()
                        .map(row -> text(row.getFields(), RowType.anonymous(result.getTypes())))
                        .toList();
            } catch (RuntimeException e) {
                e.printStackTrace();
                rows = List.of(e.toString());
            }
            answers.println(
                    "READY " + Files.write(Files.createTempFile(Path.of("").toAbsolutePath(), "rows", ""), rows));
        }
        Runtime.getRuntime().halt(0);
    }

    /** As a cast to STRING spells the value in Skep. */
    private static String text(Object value, Type type) {
        List<Type> parts = type.getTypeParameters();
        if (value instanceof List<?> items) {
            boolean row = type instanceof RowType;
            return IntStream.range(0, items.size())
                    .mapToObj(i -> text(items.get(i), parts.get(row ? i : 0)))
                    .collect(Collectors.joining(", ", row ? "{" : "[", row ? "}" : "]"));
        }
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> text(entry.getKey(), parts.get(0)) + " -> " + text(entry.getValue(), parts.get(1)))
                    .sorted()
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        if (value instanceof SqlVarbinary bytes) {
            return new String(bytes.getBytes(), StandardCharsets.UTF_8);
        }
        return value instanceof SqlTimestamp ? value.toString().replaceFirst("\\.?0{0,6}$", "") : String.valueOf(value);
    }
}
