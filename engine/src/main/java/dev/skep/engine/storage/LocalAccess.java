package dev.skep.engine.storage;

import static java.util.Objects.requireNonNull;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Modes and owners on the local disk. Users and groups go by number, which takes no look-up. */
final class LocalAccess {
    private static final int MODE_BITS = 07777;

    private LocalAccess() {}

    static @Nullable Access of(Path path) throws IOException {
        if (!path.getFileSystem().supportedFileAttributeViews().contains("unix")) {
            return null;
        }
        try {
            Map<String, Object> found = Files.readAttributes(path, "unix:mode,uid,gid");
            return new Access(
                    (Integer) requireNonNull(found.get("mode")) & MODE_BITS,
                    String.valueOf(found.get("uid")),
                    String.valueOf(found.get("gid")),
                    "");
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    static void set(Path directory, Access access) throws IOException {
        Access granted = access;
        try {
            Files.setAttribute(directory, "unix:gid", Integer.valueOf(access.group()));
        } catch (FileSystemException | NumberFormatException notOurGroup) {
            granted = access.withoutGroup();
        }
        Files.setAttribute(directory, "unix:mode", granted.mode() | Access.OWNER_BITS);
    }

    static boolean actsAsOwner(Path path) throws IOException {
        long user = new UnixSystem().getUid();
        return user == 0 || user == (Integer) Files.getAttribute(path, "unix:uid", LinkOption.NOFOLLOW_LINKS);
    }
}
