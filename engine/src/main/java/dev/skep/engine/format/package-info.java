/**
 * File formats: bytes to batches and back. They know nothing of tables, partitions or commits.
 *
 * <p>A format is a package of its name below this one. Its {@link dev.skep.engine.format.FormatProvider} is listed in
 * the registry, and an {@code options.txt} among the package's resources says what becomes of each of its options.
 */
package dev.skep.engine.format;
