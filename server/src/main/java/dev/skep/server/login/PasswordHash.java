package dev.skep.server.login;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** A salted PBKDF2 hash, written {@code pbkdf2-sha256$ROUNDS$SALT$HASH}. */
record PasswordHash(int rounds, byte[] salt, byte[] hash) {
    private static final int ROUNDS = 600_000;
    private static final int SALT_BYTES = 16;
    private static final int HASH_BITS = 256;
    private static final Pattern FORM =
            Pattern.compile("pbkdf2-sha256\\$([1-9]\\d{0,7})\\$([\\w-]{22})\\$([\\w-]{43})");
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Matches no password, and takes as long to say so as a real one. */
    static final PasswordHash NONE = new PasswordHash(ROUNDS, new byte[SALT_BYTES], new byte[0]);

    static PasswordHash of(char[] password) {
        byte[] salt = new byte[SALT_BYTES];
        RANDOM.nextBytes(salt);
        return new PasswordHash(ROUNDS, salt, derive(password, salt, ROUNDS));
    }

    static Optional<PasswordHash> parse(String text) {
        Matcher parts = FORM.matcher(text);
        Base64.Decoder base64 = Base64.getUrlDecoder();
        return parts.matches()
                ? Optional.of(new PasswordHash(
                        Integer.parseInt(parts.group(1)), base64.decode(parts.group(2)), base64.decode(parts.group(3))))
                : Optional.empty();
    }

    boolean matches(char[] password) {
        return MessageDigest.isEqual(hash, derive(password, salt, rounds));
    }

    String text() {
        Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
        return "pbkdf2-sha256$" + rounds + "$" + base64.encodeToString(salt) + "$" + base64.encodeToString(hash);
    }

    /** A quick digest of a password, by which one that has matched can be known again. */
    byte[] fingerprint(char[] password) {
        return derive(password, salt, 1);
    }

    private static byte[] derive(char[] password, byte[] salt, int rounds) {
        try {
            return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(new PBEKeySpec(password, salt, rounds, HASH_BITS))
                    .getEncoded();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JDK lacks PBKDF2", e);
        }
    }
}
