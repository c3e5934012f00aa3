package dev.skep.engine.function.hash;

import static dev.skep.connector.DataType.BINARY;
import static dev.skep.connector.DataType.STRING;
import static dev.skep.engine.function.FunctionDoc.doc;

import dev.skep.engine.error.Condition;
import dev.skep.engine.function.BoundScalar;
import dev.skep.engine.function.Family;
import dev.skep.engine.function.Invocation;
import dev.skep.engine.function.Row;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** AES. A ciphertext starts with its initialisation vector, if its mode has one. */
public final class CipherFunctions {
    private static final int TAG_BITS = 128;
    private static final byte[] NONE = {};

    public static final Family FAMILY = new Family("cipher")
            .scalar(
                    doc(
                                    "aes_encrypt",
                                    "expr, key[, mode, padding, iv, aad]",
                                    "A value encrypted in the mode GCM (the default), CBC or ECB.",
                                    "hex(aes_encrypt('tea', 'sixteen byte key', 'ECB'))",
                                    "1374F51A15DEFE293BAF0853C535CB0C")
                            .shownWith("GCM", "DEFAULT", "", ""),
                    CipherFunctions::encrypt)
            .scalar(
                    doc(
                                    "aes_decrypt",
                                    "expr, key[, mode, padding, aad]",
                                    "What `aes_encrypt` encrypted.",
                                    "string(aes_decrypt(aes_encrypt('tea', 'sixteen byte key'), 'sixteen byte key'))",
                                    "tea")
                            .shownWith("GCM", "DEFAULT", ""),
                    call -> call.takes(BINARY, BINARY, STRING, STRING, BINARY)
                            .returnsValue(BINARY, row -> decrypt(call, row)))
            .scalar(
                    doc(
                                    "try_aes_decrypt",
                                    "expr, key[, mode, padding, aad]",
                                    "What `aes_encrypt` encrypted, or NULL if it cannot be decrypted.",
                                    "try_aes_decrypt(aes_encrypt('tea', 'sixteen byte key'), 'some other key!!')",
                                    "NULL")
                            .shownWith("GCM", "DEFAULT", ""),
                    call -> call.attempt(CipherFunctions.FAMILY, "aes_decrypt"));

    private enum Mode {
        ECB(0),
        CBC(16),
        GCM(12);

        final int vectorLength;

        Mode(int vectorLength) {
            this.vectorLength = vectorLength;
        }

        static Mode of(Row row) {
            String name = row.getString(2, "GCM");
            String padding = row.getString(3, "DEFAULT");
            for (Mode mode : values()) {
                if (mode.name().equalsIgnoreCase(name)
                        && (padding.equalsIgnoreCase("DEFAULT")
                                || padding.equalsIgnoreCase(mode == GCM ? "NONE" : "PKCS"))) {
                    return mode;
                }
            }
            throw Condition.UNSUPPORTED_FEATURE.subclassError(
                    "AES_MODE", "AES in the mode " + name + " with the padding " + padding + " is not supported.");
        }
    }

    private CipherFunctions() {}

    private static BoundScalar encrypt(Invocation call) {
        SecureRandom random = new SecureRandom();
        return call.takes(BINARY, BINARY, STRING, STRING, BINARY).returnsValue(BINARY, row -> {
            Mode mode = Mode.of(row);
            byte[] vector = optional(row, 4);
            if (vector.length == 0) {
                vector = new byte[mode.vectorLength];
                random.nextBytes(vector);
            } else if (vector.length != mode.vectorLength) {
                throw call.invalid(
                        "AES_IV_LENGTH",
                        "in the mode " + mode + " takes an initialisation vector of " + mode.vectorLength + " bytes");
            }
            byte[] text = run(call, row, Cipher.ENCRYPT_MODE, vector, row.getBytes(0), optional(row, 5));
            byte[] whole = Arrays.copyOf(vector, vector.length + text.length);
            System.arraycopy(text, 0, whole, vector.length, text.length);
            return whole;
        });
    }

    private static byte[] decrypt(Invocation call, Row row) {
        byte[] whole = row.getBytes(0);
        int split = Mode.of(row).vectorLength;
        if (whole.length <= split && split > 0) {
            throw call.invalid("AES_CRYPTO_ERROR", "failed: the ciphertext is too short");
        }
        return run(
                call,
                row,
                Cipher.DECRYPT_MODE,
                Arrays.copyOf(whole, split),
                Arrays.copyOfRange(whole, split, whole.length),
                optional(row, 4));
    }

    private static byte[] optional(Row row, int argument) {
        return argument < row.count() ? row.getBytes(argument) : NONE;
    }

    private static byte[] run(Invocation call, Row row, int direction, byte[] vector, byte[] input, byte[] associated) {
        Mode mode = Mode.of(row);
        if (row.length(1) != 16 && row.length(1) != 24 && row.length(1) != 32) {
            throw call.invalid("AES_KEY_LENGTH", "takes a key of 16, 24 or 32 bytes, not " + row.length(1));
        }
        if (mode != Mode.GCM && associated.length > 0) {
            throw Condition.UNSUPPORTED_FEATURE.subclassError(
                    "AES_MODE_AAD", "Only the mode GCM takes associated data.");
        }
        try {
            Cipher cipher = Cipher.getInstance("AES/" + mode + (mode == Mode.GCM ? "/NoPadding" : "/PKCS5Padding"));
            SecretKeySpec key = new SecretKeySpec(row.getBytes(1), "AES");
            switch (mode) {
                case ECB -> cipher.init(direction, key);
                case CBC -> cipher.init(direction, key, new IvParameterSpec(vector));
                case GCM -> {
                    cipher.init(direction, key, new GCMParameterSpec(TAG_BITS, vector));
                    cipher.updateAAD(associated);
                }
            }
            return cipher.doFinal(input);
        } catch (GeneralSecurityException | java.security.ProviderException e) {
            throw call.invalid("AES_CRYPTO_ERROR", "failed: " + e.getMessage());
        }
    }
}
