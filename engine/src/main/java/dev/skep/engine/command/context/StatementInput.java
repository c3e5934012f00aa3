package dev.skep.engine.command.context;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.commit.Hashes;
import dev.skep.engine.expression.Expression.Literal;
import dev.skep.engine.vector.Batch;
import java.security.MessageDigest;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement's text, with one row of parameters or a batch of them. */
public record StatementInput(String sql, List<Literal> parameters, List<Batch> batch) {
    public static StatementInput of(String sql, List<Literal> parameters) {
        return new StatementInput(sql, parameters, List.of());
    }

    /** What a write id compares. */
    String fingerprint() {
        if (parameters.isEmpty() && batch.isEmpty()) {
            return sql.strip();
        }
        MessageDigest digest = Hashes.newDigest();
        parameters.forEach(parameter -> add(parameter.value(), digest));
        for (Batch rows : batch) {
            for (int row = 0; row < rows.size(); row++) {
                add(rows.row(row), digest);
            }
        }
        return sql.strip() + "\0" + HexFormat.of().formatHex(digest.digest());
    }

    /** Each part says where it ends, so that no two lists of values give the same bytes. */
    private static void add(@Nullable Object value, MessageDigest digest) {
        if (value instanceof Collection<?> parts) {
            digest.update(("[" + parts.size() + ":").getBytes(UTF_8));
            parts.forEach(part -> add(part, digest));
        } else if (value instanceof Map<?, ?> map) {
            add(map.keySet(), digest);
            add(map.values(), digest);
        } else if (value == null) {
            digest.update((byte) '-');
        } else {
            byte[] bytes =
                    value instanceof byte[] binary ? binary : value.toString().getBytes(UTF_8);
            digest.update((bytes.length + ":").getBytes(UTF_8));
            digest.update(bytes);
        }
    }
}
