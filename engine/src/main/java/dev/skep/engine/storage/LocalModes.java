package dev.skep.engine.storage;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.hadoop.fs.Path;

/** Who may use a new file on a local disk. On Windows a file inherits its directory's access list instead. */
final class LocalModes {
    private static final boolean UNIX =
            FileSystems.getDefault().supportedFileAttributeViews().contains("unix");
    private static final String MODE = "unix:mode";
    private static final String GROUP = "unix:gid";

    private LocalModes() {}

    static void shareDirectory(Path directory) throws IOException {
        if (Sharing.coversDirectory(directory)) {
            share(directory, parent -> Sharing.ofDirectory(directory, parent));
        }
    }

    static void shareFile(Path file) throws IOException {
        if (Sharing.coversFile(file)) {
            share(file, Sharing::ofFile);
        }
    }

    /** Creates an empty file that only its owner can open. */
    static void createPrivate(Path path) throws IOException {
        java.nio.file.Path file = NioFileSystem.toLocal(path);
        if (UNIX) {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            if (((int) Files.getAttribute(file, MODE) & 077) != 0) {
                Files.delete(file);
                throw new IOException("this disk cannot keep a file from other users");
            }
            return;
        }
        AclFileAttributeView access = Files.getFileAttributeView(Files.createFile(file), AclFileAttributeView.class);
        access.setAcl(List.of(AclEntry.newBuilder()
                .setType(AclEntryType.ALLOW)
                .setPrincipal(access.getOwner())
                .setPermissions(AclEntryPermission.values())
                .build()));
    }

    private static void share(Path path, IntUnaryOperator bitsByParent) throws IOException {
        java.nio.file.Path file = NioFileSystem.toLocal(path);
        int bits = UNIX ? bitsByParent.applyAsInt((int) Files.getAttribute(file.getParent(), MODE)) : 0;
        try {
            if (bits == 0) {
                return;
            }
            int mode = (int) Files.getAttribute(file, MODE);
            int shared = mode | (takesGroupOfParent(file) ? bits : bits & ~Sharing.GROUP);
            if (shared != mode) {
                Files.setAttribute(file, MODE, shared);
            }
        } catch (NoSuchFileException e) {
            // A concurrent writer has swept it away.
        }
    }

    /** False if the user is not in that group. */
    private static boolean takesGroupOfParent(java.nio.file.Path file) throws IOException {
        Object group = Files.getAttribute(file.getParent(), GROUP);
        try {
            if (!group.equals(Files.getAttribute(file, GROUP))) {
                Files.setAttribute(file, GROUP, group);
            }
            return true;
        } catch (FileSystemException e) {
            return false;
        }
    }
}
