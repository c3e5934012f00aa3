package dev.skep.engine.format.lines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.storage.InputFile;
import dev.skep.engine.storage.NioFileSystem;
import dev.skep.engine.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LineReaderTest {
    @TempDir
    private Path directory;

    /** Lines of every length up to past the buffer's, with every ending, cut into ranges anywhere. */
    @Test
    void rangesThatTileAFileGiveEachLineOnce() throws IOException {
        Random random = new Random(5);
        for (int round = 0; round < 60; round++) {
            StringBuilder text = new StringBuilder();
            for (int line = random.nextInt(30); line > 0; line--) {
                text.append(
                        "é\t\u0001x".repeat(random.nextInt(20) == 0 ? 13_100 + random.nextInt(20) : random.nextInt(4)));
                text.append(List.of("\n", "\r\n", "\r", "").get(random.nextInt(4)));
            }
            InputFile file = write("lines.txt", text.toString().getBytes(UTF_8));
            List<String> lines = new ArrayList<>();
            for (long start = 0, end; start < file.length(); start = end) {
                end = start + 1 + random.nextInt(1 + (int) file.length() / 20);
                lines.addAll(read(file, start, end));
            }

            assertThat(lines).isEqualTo(text.toString().lines().toList());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "DEFLATE", "ZSTD", "BZIP2", "SNAPPY", "LZ4"})
    void aCompressedFileReadsBackAndOneCutShortIsNamed(TextCodec codec) throws IOException {
        java.io.ByteArrayOutputStream bytes = new java.io.ByteArrayOutputStream();
        TextOutput output = new TextOutput(bytes, codec, UTF_8);
        output.text().write("\uFEFFone\r\ntwo".getBytes(UTF_8));
        output.end();

        assertThat(read(write("whole" + codec.ending(), bytes.toByteArray()), 0, 1))
                .containsExactly("one", "two");
        InputFile cut = write("cut" + codec.ending(), Arrays.copyOf(bytes.toByteArray(), bytes.size() - 6));
        assertThatThrownBy(() -> read(cut, 0, 1)).hasMessageContainingAll("cut" + codec.ending(), "cut short");
    }

    private InputFile write(String name, byte[] content) throws IOException {
        Storage storage = new Storage(new NioFileSystem(), false);
        return storage.inputFile(storage.status(NioFileSystem.toHadoop(Files.write(directory.resolve(name), content))));
    }

    private static List<String> read(InputFile file, long start, long end) {
        List<String> lines = new ArrayList<>();
        try (LineReader reader = new LineReader(file, start, end)) {
            while (reader.next()) {
                lines.add(new String(reader.data(), reader.start(), reader.end() - reader.start(), UTF_8));
            }
        }
        return lines;
    }
}
