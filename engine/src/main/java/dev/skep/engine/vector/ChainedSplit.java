package dev.skep.engine.vector;

import dev.skep.connector.BatchBuilder;
import dev.skep.connector.BatchReader;
import dev.skep.connector.Split;
import java.util.List;
import java.util.function.Supplier;

/** One split that reads several in turn. */
public record ChainedSplit(List<Split> splits) implements Split {
    @Override
    public BatchReader open(BatchBuilder builder) {
        return new Concatenation(splits.stream()
                .<Supplier<BatchReader>>map(split -> () -> split.open(builder))
                .iterator());
    }
}
