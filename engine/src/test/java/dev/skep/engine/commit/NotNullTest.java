package dev.skep.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.error.Condition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NotNullTest extends WarehouseCase {
    @BeforeEach
    void create() {
        me.run(
                "CREATE TABLE n (id INT NOT NULL, s STRING) PARTITIONED BY (p STRING NOT NULL) STORED AS TEXTFILE",
                "INSERT INTO n VALUES (1, NULL, 'a')");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO n VALUES (NULL, 's', 'a')",
                "INSERT INTO n (s, p) VALUES ('s', 'a')",
                "INSERT INTO n VALUES (2, 's', '')",
                "INSERT OVERWRITE n PARTITION (p = NULL) VALUES (2, 's')",
                "INSERT OVERWRITE n SELECT nullif(id, 49999), 's', 'a' FROM range(50000)",
                "FROM t INSERT INTO t SELECT * INSERT INTO n SELECT NULL, day, day",
                "BEGIN; INSERT INTO n VALUES (NULL, 's', 'a')",
                "UPDATE n SET id = NULL",
                "ALTER TABLE n PARTITION (p = 'a') RENAME TO PARTITION (p = NULL)",
                "MERGE INTO n USING t ON n.id = t.id WHEN NOT MATCHED THEN INSERT (p) VALUES (day)",
                "LOAD DATA LOCAL INPATH '{file}' INTO TABLE n PARTITION (p = 'a')",
                "CREATE TABLE m LIKE n; INSERT INTO m VALUES (NULL, 's', 'a')",
                "ALTER TABLE n CHANGE id key BIGINT COMMENT 'c'; INSERT INTO n VALUES (NULL, 's', 'a')"
            })
    void everyWriteEnforcesIt(String statements) {
        String[] sql = statements
                .replace("{file}", write("in.txt", "2\n\\N\n").toString())
                .split(";");

        assertFails(Condition.NOT_NULL_CONSTRAINT_VIOLATION, () -> me.run(sql));

        me.run("COMMIT");
        assertThat(them.rows("FROM n")).containsExactly("1 null a");
        assertThat(table()).isEqualTo(INITIAL);
    }

    @Test
    void itIsShownAndCanBeDropped() {
        assertThat(me.rows("SHOW CREATE TABLE n").get(0)).contains("id INT NOT NULL", "p STRING NOT NULL");

        me.run(
                "ALTER TABLE n ALTER COLUMN id DROP NOT NULL, p DROP NOT NULL",
                "INSERT INTO n VALUES (NULL, 's', NULL)");

        assertThat(me.rows("FROM n")).hasSize(2);
    }

    @Test
    void whatCannotBeEnforcedIsRefused() {
        assertFails(Condition.UNSUPPORTED_FEATURE, () -> me.run("CREATE TABLE s (a ARRAY<STRUCT<b: INT NOT NULL>>)"));
    }
}
