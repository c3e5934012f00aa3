package dev.skep.engine.catalog;

import dev.skep.engine.format.registry.FileFormats;
import java.util.Map;

/** How a partition's files are stored. {@code provider} is a serde's name if Skep has no such format. */
public record PartitionFormat(String provider, Map<String, String> options) {
    /** False if the provider is a connector, or describes classes that Skep lacks. */
    public boolean isFileFormat() {
        return FileFormats.named(provider).isPresent();
    }
}
