package dev.skep.engine.session;

import dev.skep.connector.Field;
import dev.skep.engine.vector.BatchStream;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a statement gave: rows, which are computed as they are fetched and must be closed, or else a count.
 *
 * @param zone the session's time zone, in which the rows' timestamps are shown
 */
public record Result(List<Field> columns, @Nullable BatchStream rows, long updateCount, ZoneId zone) {}
