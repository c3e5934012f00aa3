package dev.skep.engine.format;

import java.nio.ByteBuffer;
import java.util.zip.CRC32;

/**
 * A checksum of a file's footer, for which neither Parquet nor ORC has a field. It lies just before the footer, where
 * no other reader looks. A tool that rewrites the file leaves it behind, whereas it would copy a property.
 */
public final class FooterSeal {
    /** A mark, the footer's length and its checksum. */
    public static final int BYTES = 16;

    /** "SKEPSEAL". */
    private static final long MARK = 0x534B45505345414CL;

    private FooterSeal() {}

    public static byte[] of(ByteBuffer footer) {
        return ByteBuffer.allocate(BYTES)
                .putLong(MARK)
                .putInt(footer.remaining())
                .putInt(checksum(footer))
                .array();
    }

    /** Whether the bytes are a seal and the footer that it was made for. Throws if that footer has changed since. */
    public static boolean verify(ByteBuffer sealAndFooter) {
        ByteBuffer bytes = sealAndFooter.duplicate();
        if (bytes.remaining() < BYTES
                || bytes.getLong() != MARK
                || bytes.getInt() != sealAndFooter.remaining() - BYTES) {
            return false;
        }
        int expected = bytes.getInt();
        CorruptFileException.check(checksum(bytes) == expected, "its footer does not match its checksum");
        return true;
    }

    public static int checksum(ByteBuffer bytes) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes.duplicate());
        return (int) checksum.getValue();
    }
}
