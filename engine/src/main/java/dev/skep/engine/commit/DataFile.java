package dev.skep.engine.commit;

import org.jspecify.annotations.Nullable;

/** A file of a table; until its move is applied it still lies at {@code source}. */
public record DataFile(String path, long bytes, @Nullable String source) {}
