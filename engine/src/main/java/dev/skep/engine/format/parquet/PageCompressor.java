package dev.skep.engine.format.parquet;

import dev.skep.engine.format.FooterSeal;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** Turns a page's bytes into a header and a compressed body. All the columns of an encoder share its buffers. */
final class PageCompressor {
    private final Codec codec;
    private final boolean writesChecksums;
    private final ByteSink body = new ByteSink();
    private final ByteSink compressed = new ByteSink();

    PageCompressor(Codec codec, boolean writesChecksums) {
        this.codec = codec;
        this.writesChecksums = writesChecksums;
    }

    CompressionCodec codec() {
        return CompressionCodec.valueOf(codec.name());
    }

    /** Roughly what PLAIN values of this size come to. */
    long estimate(long bytes) {
        return codec == Codec.UNCOMPRESSED ? bytes : bytes / 2;
    }

    /** An empty buffer for the next page's bytes. */
    ByteSink newPage() {
        body.setSize(0);
        return body;
    }

    /** Appends the page, and returns its size with the header but without compression. */
    int finishPage(PageHeader header, ByteSink out) throws IOException {
        compressed.setSize(0);
        codec.compress(body.data(), body.size(), compressed);
        if (writesChecksums) {
            header.setCrc(FooterSeal.checksum(ByteBuffer.wrap(compressed.data(), 0, compressed.size())));
        }
        int start = out.size();
        Util.writePageHeader(
                header.setUncompressed_page_size(body.size()).setCompressed_page_size(compressed.size()), out);
        int headerBytes = out.size() - start;
        out.write(compressed);
        return headerBytes + body.size();
    }
}
