package dev.skep.engine.function;

import java.util.Arrays;

/** Counts and finds characters in a range of UTF-8 bytes. */
final class Utf8 {
    private Utf8() {}

    static int count(byte[] data, int from, int end) {
        int characters = 0;
        for (int at = from; at < end; at++) {
            characters += continues(data[at]) ? 0 : 1;
        }
        return characters;
    }

    /** The position after so many characters, or {@code end}. */
    static int skip(byte[] data, int from, int end, long characters) {
        int at = from;
        for (long left = characters; left > 0 && at < end; left--) {
            do {
                at++;
            } while (at < end && continues(data[at]));
        }
        return at;
    }

    /** The position at which the last character starts. */
    static int lastCharacter(byte[] data, int from, int end) {
        int at = end - 1;
        while (at > from && continues(data[at])) {
            at--;
        }
        return at;
    }

    /** The position of the first occurrence of some bytes, or -1. */
    static int find(byte[] data, int from, int end, byte[] wanted, int wantedFrom, int wantedLength) {
        for (int at = from; at + wantedLength <= end; at++) {
            if (wantedLength == 0
                    || (data[at] == wanted[wantedFrom]
                            && Arrays.equals(
                                    data, at, at + wantedLength, wanted, wantedFrom, wantedFrom + wantedLength))) {
                return at;
            }
        }
        return -1;
    }

    private static boolean continues(byte value) {
        return (value & 0xC0) == 0x80;
    }
}
