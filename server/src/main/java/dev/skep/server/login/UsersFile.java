package dev.skep.server.login;

import dev.skep.engine.error.Condition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The file of a server's users. Each line is {@code NAME ROLE HASH}, or a comment that starts with {@code #}. */
public final class UsersFile {
    private static final String READ_ONLY = "read-only";
    private static final String READ_WRITE = "read-write";
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_.@-]{1,128}");
    private static final Pattern LINE =
            Pattern.compile("(" + NAME + ")\\s+(" + READ_ONLY + "|" + READ_WRITE + ")\\s+(\\S+)");

    record Account(User user, PasswordHash password) {}

    private UsersFile() {}

    /** Adds a user, or replaces the one of that name. Only its owner can read the new file. */
    public static void put(Path file, User user, char[] password) {
        if (!NAME.matcher(user.name()).matches()) {
            throw Condition.INVALID_CONF_VALUE.error(
                    "A user's name is up to 128 letters, digits and the signs _ . @ -");
        }
        if (password.length == 0) {
            throw Condition.INVALID_CONF_VALUE.error("The password is empty.");
        }
        List<String> lines = new ArrayList<>(Files.exists(file) ? lines(file) : List.of());
        lines.removeIf(line -> line.split("\\s", 2)[0].equals(user.name()));
        lines.add(user.name() + " " + (user.mayWrite() ? READ_WRITE : READ_ONLY) + " "
                + PasswordHash.of(password).text());
        try {
            Path next = Files.createTempFile(file.toAbsolutePath().getParent(), ".users", ".tmp");
            Files.move(Files.write(next, lines), file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw Condition.io("write", file, e);
        }
    }

    static Map<String, Account> read(Path file) {
        Map<String, Account> accounts = new HashMap<>();
        List<String> lines = lines(file);
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).isEmpty() || lines.get(i).startsWith("#")) {
                continue;
            }
            // The line is not quoted, since someone may have put a plain password there.
            String place = "Line " + (i + 1) + " of " + file;
            Matcher parts = LINE.matcher(lines.get(i));
            PasswordHash password = (parts.matches()
                            ? PasswordHash.parse(parts.group(3))
                            : Optional.<PasswordHash>empty())
                    .orElseThrow(() -> Condition.INVALID_CONF_VALUE.error(
                            place + " is not a name, a role and a hash. Write it with `skep user`."));
            if (accounts.put(
                            parts.group(1),
                            new Account(new User(parts.group(1), parts.group(2).equals(READ_WRITE)), password))
                    != null) {
                throw Condition.INVALID_CONF_VALUE.error(place + " names " + parts.group(1) + " again.");
            }
        }
        return accounts;
    }

    private static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file).stream()
                    .map(line -> line.replace("\uFEFF", "").strip())
                    .toList();
        } catch (IOException e) {
            throw Condition.io("read", file, e);
        }
    }
}
