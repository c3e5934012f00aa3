package dev.skep.engine.function.string;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.error.Checkpoint;
import dev.skep.engine.error.Condition;
import dev.skep.engine.function.value.Utf8;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A pattern of LIKE, matched against UTF-8 bytes in time at most the product of their lengths. */
final class LikePattern {
    private static final int ANY_TEXT = 256;
    private static final int ANY_CHARACTER = 257;

    /** A pattern up to this length cannot take long over a batch. */
    private static final int QUICK_STEPS = 128;

    /** Each is a byte or a wildcard. */
    private final int[] steps;

    /** The texts before, between and after the %s; none if the pattern has an _. */
    private final byte[][] pieces;

    private final Checkpoint checkpoint = new Checkpoint();

    LikePattern(String pattern, int escape) {
        IntStream.Builder parts = IntStream.builder();
        int[] characters = pattern.codePoints().toArray();
        int at = 0;
        while (at < characters.length) {
            int character = characters[at++];
            if (character == escape) {
                character = at < characters.length ? characters[at++] : -1;
                if (character != '%' && character != '_' && character != escape) {
                    throw Condition.INVALID_FORMAT.error(
                            "In the pattern '" + pattern + "' the escape character must precede %, _ or itself.");
                }
            } else if (character == '%' || character == '_') {
                parts.add(character == '%' ? ANY_TEXT : ANY_CHARACTER);
                continue;
            }
            for (byte part : Character.toString(character).getBytes(UTF_8)) {
                parts.add(part);
            }
        }
        steps = parts.build().toArray();
        pieces = pieces(steps);
    }

    private static byte[][] pieces(int[] steps) {
        List<byte[]> pieces = new ArrayList<>();
        ByteArrayOutputStream piece = new ByteArrayOutputStream();
        for (int step : steps) {
            if (step == ANY_CHARACTER) {
                return new byte[0][];
            }
            if (step == ANY_TEXT) {
                pieces.add(piece.toByteArray());
                piece.reset();
            } else {
                piece.write(step);
            }
        }
        pieces.add(piece.toByteArray());
        return pieces.toArray(byte[][]::new);
    }

    boolean matches(byte[] data, int from, int end) {
        if (pieces.length < 2) {
            return matchesStepwise(data, from, end);
        }
        byte[] prefix = pieces[0];
        byte[] suffix = pieces[pieces.length - 1];
        int at = from + prefix.length;
        int limit = end - suffix.length;
        if (at > limit || !liesAt(prefix, data, from) || !liesAt(suffix, data, limit)) {
            return false;
        }
        for (int i = 1; i < pieces.length - 1; i++) {
            at = Utf8.find(data, at, limit, pieces[i], 0, pieces[i].length);
            if (at < 0) {
                return false;
            }
            at += pieces[i].length;
        }
        return true;
    }

    private static boolean liesAt(byte[] piece, byte[] data, int at) {
        for (int i = 0; i < piece.length; i++) {
            if (piece[i] != data[at + i]) {
                return false;
            }
        }
        return true;
    }

    private boolean matchesStepwise(byte[] data, int from, int end) {
        int at = from;
        int step = 0;
        // Where to go on if the text after the last % fails to match.
        int retryStep = -1;
        int retryAt = from;
        boolean mayBeSlow = steps.length > QUICK_STEPS;
        while (at < end) {
            int wanted = step < steps.length ? steps[step] : Integer.MIN_VALUE;
            if (wanted == data[at]) {
                at++;
                step++;
            } else if (wanted == ANY_CHARACTER) {
                at = Utf8.skip(data, at, end, 1);
                step++;
            } else if (wanted == ANY_TEXT) {
                retryStep = ++step;
                retryAt = at;
            } else if (retryStep < 0 || retryStep == steps.length) {
                return retryStep >= 0;
            } else {
                if (mayBeSlow) {
                    checkpoint.pass();
                }
                retryAt = Utf8.skip(data, retryAt, end, 1);
                at = retryAt;
                step = retryStep;
            }
        }
        while (step < steps.length && steps[step] == ANY_TEXT) {
            step++;
        }
        return step == steps.length;
    }
}
