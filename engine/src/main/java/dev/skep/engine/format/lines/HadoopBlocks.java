package dev.skep.engine.format.lines;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import java.util.zip.ZipException;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import org.xerial.snappy.Snappy;

/**
 * Hadoop's framing of Snappy and LZ4: blocks, each its plain length and then chunks with their packed lengths. Hadoop's
 * own reader takes a file that is cut short for a whole one.
 */
enum HadoopBlocks {
    SNAPPY {
        @Override
        byte[] pack(byte[] plain) throws IOException {
            return Snappy.compress(plain);
        }

        @Override
        int unpack(byte[] packed, byte[] plain, int at) throws IOException {
            if (!Snappy.isValidCompressedBuffer(packed) || Snappy.uncompressedLength(packed) > plain.length - at) {
                throw new ZipException("bad Snappy chunk");
            }
            return Snappy.uncompress(packed, 0, packed.length, plain, at);
        }
    },
    LZ4 {
        @Override
        byte[] pack(byte[] plain) {
            return LZ4Factory.safeInstance().fastCompressor().compress(plain);
        }

        @Override
        int unpack(byte[] packed, byte[] plain, int at) throws IOException {
            try {
                return LZ4Factory.safeInstance().safeDecompressor().decompress(packed, 0, packed.length, plain, at);
            } catch (LZ4Exception e) {
                throw new ZipException("bad LZ4 chunk");
            }
        }
    };

    /** Well within the 256 KB buffers of Hadoop's readers. */
    private static final int WRITTEN_BLOCK_BYTES = 1 << 17;

    private static final int MAX_BLOCK_BYTES = 1 << 28;

    abstract byte[] pack(byte[] plain) throws IOException;

    /** Returns how many bytes the chunk gave. */
    abstract int unpack(byte[] packed, byte[] plain, int at) throws IOException;

    InputStream reading(InputStream file) {
        PushbackInputStream ahead = new PushbackInputStream(file);
        DataInputStream in = new DataInputStream(ahead);
        return new InputStream() {
            private byte[] block = {};
            private int position;

            @Override
            public int read() throws IOException {
                return hasMore() ? block[position++] & 0xFF : -1;
            }

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                if (length > 0 && !hasMore()) {
                    return -1;
                }
                int count = Math.min(length, block.length - position);
                System.arraycopy(block, position, target, offset, count);
                position += count;
                return count;
            }

            private boolean hasMore() throws IOException {
                while (position == block.length) {
                    int first = ahead.read();
                    if (first < 0) {
                        return false;
                    }
                    ahead.unread(first);
                    block = new byte[length(in)];
                    position = 0;
                    for (int filled = 0; filled < block.length; ) {
                        byte[] packed = new byte[length(in)];
                        in.readFully(packed);
                        filled += unpack(packed, block, filled);
                    }
                }
                return true;
            }

            @Override
            public void close() throws IOException {
                in.close();
            }
        };
    }

    private static int length(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > MAX_BLOCK_BYTES) {
            throw new ZipException("bad block length");
        }
        return length;
    }

    OutputStream writing(OutputStream file) {
        DataOutputStream out = new DataOutputStream(file);
        OutputStream blocks = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] source, int offset, int length) throws IOException {
                for (int at = offset; at < offset + length; at += WRITTEN_BLOCK_BYTES) {
                    byte[] plain = Arrays.copyOfRange(source, at, Math.min(offset + length, at + WRITTEN_BLOCK_BYTES));
                    byte[] packed = pack(plain);
                    out.writeInt(plain.length);
                    out.writeInt(packed.length);
                    out.write(packed);
                }
            }
        };
        return new BufferedOutputStream(blocks, WRITTEN_BLOCK_BYTES);
    }
}
