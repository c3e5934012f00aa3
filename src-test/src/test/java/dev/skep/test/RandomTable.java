package dev.skep.test;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A table of random rows in a random layout, which DuckDB makes and keeps a copy of. */
final class RandomTable {
    enum Format {
        PARQUET("USING parquet", true),
        HIVE_PARQUET("STORED AS PARQUET", true),
        /** It starts with files that DuckDB wrote. */
        FOREIGN_PARQUET("USING parquet", true),
        ORC("USING orc", true),
        HIVE_ORC("STORED AS ORC", true),
        JSON("USING json", true),
        CSV("USING csv OPTIONS (multiLine 'true', header 'true')", false),
        TEXTFILE("ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' ESCAPED BY '\\\\'", true);

        final String clause;
        final boolean nests;

        Format(String clause, boolean nests) {
            this.clause = clause;
            this.nests = nests;
        }
    }

    /** {@code value} is DuckDB's SQL for it, in which {@code #} stands for a whole number that the column's shape gives. */
    record Column(String name, String type, String value) {}

    private static final String WORDS =
            "['', 'a', 'ab', 'ab c', ' a ', 'B', 'Bärbel', 'x,y', 'say \"hi\"', 'back\\slash', 'two' || chr(10) || 'lines', '😀', 'Ａ', repeat('long', 300) || 'a', repeat('long', 300) || 'b']";

    private static final List<Column> FLAT = List.of(
            new Column("y", "TINYINT", "(# % 128)::TINYINT"),
            new Column("i", "INT", "#::INT"),
            new Column("j", "BIGINT", "(# * 4000000007)::BIGINT"),
            new Column("n", "DECIMAL(9,2)", "(# * 0.25)::DECIMAL(9,2)"),
            new Column("w", "DECIMAL(28,6)", "(#::DECIMAL(10,0) * 1234567890123.000125)::DECIMAL(28,6)"),
            new Column(
                    "f",
                    "DOUBLE",
                    "CASE # WHEN 1 THEN 'NaN'::DOUBLE WHEN 2 THEN '-0.0'::DOUBLE WHEN 3 THEN '-Infinity'::DOUBLE ELSE # / 4 END"),
            new Column("g", "FLOAT", "(# / 8)::FLOAT"),
            new Column("s", "STRING", WORDS + "[1 + abs(#) % 15]"),
            new Column("u", "STRING", "'key-' || #"),
            new Column("d", "DATE", "DATE '1970-01-10' + (# * 100)::INT"),
            new Column("e", "TIMESTAMP_NTZ", "make_timestamp((# * 100 + 9) * 86400000000 + abs(#) % 3 * 999999)"),
            new Column("x", "BINARY", "unhex(['', '00', '7F', '80', 'FF', 'FF00', '61'][1 + abs(#) % 7])"),
            new Column("v", "VARCHAR(9)", "(#)::STRING"),
            // On Wednesdays, when no clock is set back: a TEXTFILE would refuse such a time.
            new Column(
                    "t", "TIMESTAMP", "make_timestamptz(((# * 7 + 6) * 86400 + 43200) * 1000000 + abs(#) % 3 * 500)"),
            new Column("b", "BOOLEAN", "# % 3 = 0"));

    private static final List<Column> NESTED = List.of(
            new Column("a", "ARRAY<INT>", "[#::INT, NULL, (# % 5)::INT][1 : abs(#) % 4]"),
            new Column(
                    "m",
                    "MAP<STRING, INT>",
                    "CASE abs(#) % 3 WHEN 0 THEN MAP {} WHEN 1 THEN MAP {'k': #::INT} ELSE MAP {'j': 1, 'k': NULL} END"),
            new Column(
                    "o",
                    "STRUCT<x: INT, z: ARRAY<STRUCT<k: INT, v: STRING>>>",
                    "{x: nullif(# % 7, 0)::INT, z: CASE WHEN # % 5 != 0 THEN [{k: #::INT, v: 'v'}, NULL, {k: NULL, v: 'w'}][1 : abs(#) % 4] END}"));

    private static final List<Column> KEYS = List.of(
            new Column("k", "DATE", "DATE '1969-12-31' + (abs(#) % 2)::INT"),
            new Column("p", "INT", "(abs(#) % 3)::INT"),
            new Column("q", "STRING", "['a', 'a/b', 'Ö 1%'][1 + abs(#) % 3]"));

    final String name;
    final Format format;
    final int rows;
    final List<Column> columns = new ArrayList<>(List.of(new Column("id", "INT", "id::INT")));
    private final Random random;

    RandomTable(String name, Format format, int rows, Random random) {
        this.name = name;
        this.format = format;
        this.rows = rows;
        this.random = random;
        FLAT.stream()
                .filter(column -> format != Format.CSV || !column.type.equals("BINARY"))
                .forEach(columns::add);
        columns.addAll(format.nests ? NESTED : List.of());
        columns.addAll(KEYS);
    }

    /** Creates and fills the table in both databases, and returns Skep's declaration. */
    String create(Warehouse skep, Database duck) throws SQLException {
        duck.run("CREATE TABLE " + name + " AS SELECT " + join(this::generated) + " FROM range(" + rows + ") r(id)");
        Path files = skep.directory.resolveSibling(name);
        boolean foreign = format == Format.FOREIGN_PARQUET;
        String keys = pick("", "", "q", "p, q", "k, p, q");
        duck.run("COPY " + name + " TO '" + files + "' (FORMAT parquet, ROW_GROUP_SIZE 2048, PARQUET_VERSION "
                + pick("v1", "v2") + ", COMPRESSION " + pick("snappy", "zstd", "uncompressed")
                + (foreign ? keys.isEmpty() ? ", PER_THREAD_OUTPUT" : ", PARTITION_BY (" + keys + ")" : "") + ")");
        String declaration =
                "CREATE TABLE " + name + " (" + join(column -> column.name + " " + column.type) + ") " + format.clause
                        + (keys.isEmpty() ? "" : " PARTITIONED BY (" + keys + ")")
                        + (foreign
                                ? " LOCATION '" + files + "'"
                                : pick(
                                        "",
                                        "",
                                        " CLUSTERED BY (id) INTO 3 BUCKETS",
                                        " CLUSTERED BY (s, d) SORTED BY (j) INTO 2 BUCKETS"))
                        + " TBLPROPERTIES ('parquet.block.size' = '" + pick("8000", "60000")
                        + "', 'orc.row.index.stride' = '1000', 'orc.stripe.row.count' = '" + pick("2000", "1000000")
                        + "', 'orc.bloom.filter.columns' = '" + pick("", "i,j,n,f,s,u,d,t")
                        + "', 'serialization.escape.crlf' = 'true', 'maxRecordsPerFile' = '" + pick("0", "0", "2500")
                        + "', 'compression' = '" + pick("none", "snappy", "zstd") + "')";
        skep.run(declaration);
        if (foreign && !keys.isEmpty()) {
            skep.run("MSCK REPAIR TABLE " + name);
        } else if (!foreign) {
            int cut = random.nextInt(rows);
            for (String part : List.of("id < " + cut, "id >= " + cut)) {
                skep.run("INSERT INTO " + name + " SELECT * FROM parquet.`" + files + "` WHERE " + part);
            }
        }
        return declaration;
    }

    String join(Function<Column, String> text) {
        return columns.stream().map(text).collect(Collectors.joining(", "));
    }

    /** Rising and clustered values let statistics rule out row groups, and runs of NULLs leave some with no value. */
    private String generated(Column column) {
        if (column.name.equals("id")) {
            return column.value + " AS id";
        }
        String noise = "hash(id + " + random.nextInt(1_000_000) + ")";
        String number = pick(
                "(id - 50)",
                "(id // 700 - 1)",
                "(500 - id // 3)",
                "((" + noise + " % 9)::BIGINT - 3)",
                "((" + noise + " % 9000)::BIGINT - 2000)");
        String isNull = pick(
                "false",
                "(" + noise + " >> 20) % 7 = 0",
                "(" + noise + " >> 20) % 50 != 0",
                "id // 2100 % 2 = " + random.nextInt(2));
        return "CASE WHEN NOT (" + isNull + ") THEN " + column.value.replace("#", number) + " END AS " + column.name;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
