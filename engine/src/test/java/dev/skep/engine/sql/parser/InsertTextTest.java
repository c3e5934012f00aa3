package dev.skep.engine.sql.parser;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.sql.Name;
import dev.skep.engine.sql.Statement;
import org.junit.jupiter.api.Test;

class InsertTextTest {
    @Test
    void dropsCommentsAndKeepsHints() {
        assertThat(retargeted("EXPLAIN WITH c AS (SELECT 1) INSERT OVERWRITE t -- ?\n"
                        + "SELECT /*+ COALESCE(1) */ a/* ? /* ' */ */b, - -1, t.1st FROM c"))
                .isEqualTo("WITH c AS (SELECT 1) TARGET SELECT /*+ COALESCE(1) */ a b, - -1, t.1st FROM c");
    }

    @Test
    void givesEachStringAndMarkerToTheCaller() {
        assertThat(retargeted("INSERT INTO t PARTITION (p = ?) VALUES ('it''s', ?), (r'\\?', 1), (\"🐝\", 2), ('', ?)"))
                .isEqualTo("TARGET VALUES (<it's> , #1 ), (<\\?> , 1), (<🐝> , 2), (<> , #2 )");
    }

    @Test
    void takesOneBranchOfAMultiInsert() {
        String sql = "FROM s INSERT INTO a SELECT ? INSERT INTO b SELECT ? WHERE x LIMIT 1";
        Name second = ((Statement.MultiInsert) SqlParser.parse(sql).statement())
                .branches()
                .get(1)
                .table();
        assertThat(text(sql).retargeted(second, "TARGET"))
                .isEqualToNormalizingWhitespace("FROM s TARGET SELECT #1 WHERE x LIMIT 1");
    }

    private static String retargeted(String sql) {
        return text(sql).retargeted(SqlParser.parseName("t"), "TARGET").strip().replaceAll(" +", " ");
    }

    private static InsertText text(String sql) {
        return new InsertText(sql, value -> "<" + value + ">", index -> "#" + index);
    }
}
