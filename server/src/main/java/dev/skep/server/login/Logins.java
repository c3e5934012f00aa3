package dev.skep.server.login;

import dev.skep.engine.error.Condition;
import dev.skep.server.login.UsersFile.Account;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;

/** Checks names and passwords against the users file, which it reads again whenever that changes. */
public final class Logins {
    private final Path file;
    /** Hashing is slow by design. One at a time, wrong guesses cannot take all the cores. */
    private final Semaphore hashing = new Semaphore(1, true);

    private volatile Loaded loaded;

    private record Loaded(long modified, Map<String, Account> accounts, Map<String, byte[]> accepted) {}

    public Logins(Path file) {
        this.file = file;
        loaded = load();
        if (loaded.accounts.isEmpty()) {
            throw Condition.INVALID_CONF_VALUE.error(file + " has no user. Add one with `skep user`.");
        }
    }

    /** Empty if there is no such user, or the password is wrong. */
    public Optional<User> check(String name, char[] password) {
        if (loaded.modified != file.toFile().lastModified()) {
            loaded = load();
        }
        Loaded now = loaded;
        Optional<Account> account = Optional.ofNullable(now.accounts.get(name));
        PasswordHash hash = account.map(Account::password).orElse(PasswordHash.NONE);
        byte[] fingerprint = hash.fingerprint(password);
        BooleanSupplier isKnown = () -> MessageDigest.isEqual(fingerprint, now.accepted.get(name));
        if (!isKnown.getAsBoolean()) {
            hashing.acquireUninterruptibly();
            try {
                if (!isKnown.getAsBoolean() && !hash.matches(password)) {
                    return Optional.empty();
                }
                now.accepted.put(name, fingerprint);
            } finally {
                hashing.release();
            }
        }
        return account.map(Account::user);
    }

    private Loaded load() {
        return new Loaded(file.toFile().lastModified(), UsersFile.read(file), new ConcurrentHashMap<>());
    }
}
