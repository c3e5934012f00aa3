package dev.skep.engine.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.fs.Trash;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsCreateModes;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.BlockMissingException;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.AlreadyBeingCreatedException;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** HDFS, whose renames are atomic. A lock is an empty file that is held open, under the lease that its client renews. */
final class HdfsStore extends RemoteStore {
    private static final String HOLDER = "user.skep.holder";
    private static final int BUFFER_BYTES = 1 << 16;

    /** The name node's ways to say that another client has a file open, or had until its lease ran out. */
    private static final List<String> HELD = List.of("AlreadyBeingCreatedException", "RecoveryInProgressException");

    private final DistributedFileSystem files;
    private final EnumSet<CreateFlag> creation;

    private HdfsStore(DistributedFileSystem files, boolean sync) {
        super(files);
        this.files = files;
        creation = sync ? EnumSet.of(CreateFlag.CREATE, CreateFlag.SYNC_BLOCK) : EnumSet.of(CreateFlag.CREATE);
    }

    static RemoteStore open(URI root, Configuration configuration, boolean sync) throws IOException {
        // A close that finds its block not yet reported sleeps, by default for 400 ms; a commit closes many files.
        configuration.setIfUnset("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "5");
        configuration.setIfUnset("dfs.client.block.write.locateFollowingBlock.retries", "12");
        DistributedFileSystem files = new DistributedFileSystem();
        files.initialize(root, configuration);
        return new HdfsStore(files, sync);
    }

    @Override
    boolean wasReplaced(IOException failure) {
        return failure instanceof BlockMissingException;
    }

    @Override
    public OutputStream create(Path path) throws IOException {
        if (!Sharing.coversFile(path)) {
            return create(path, FsPermission.getFileDefault(), creation);
        }
        int shared = Sharing.ofFile(sharedMode(files.getFileStatus(path.getParent())));
        // An erasure-coded file takes no plain append, which a lock needs, and is wasteful when it is small.
        EnumSet<CreateFlag> replicated = EnumSet.of(CreateFlag.SHOULD_REPLICATE, creation.toArray(CreateFlag[]::new));
        return create(path, withBits(FsPermission.getFileDefault(), shared), replicated);
    }

    @Override
    public OutputStream createPrivate(Path path) throws IOException {
        return create(path, new FsPermission((short) Sharing.OWNER_ONLY), creation);
    }

    private OutputStream create(Path path, FsPermission permission, EnumSet<CreateFlag> flags) throws IOException {
        return files.createNonRecursive(
                path,
                permission,
                flags,
                BUFFER_BYTES,
                files.getDefaultReplication(path),
                files.getDefaultBlockSize(path),
                null);
    }

    @Override
    public void touch(Path path) throws IOException {
        try {
            create(path).close();
        } catch (IOException e) {
            if (statusOrNull(path) == null) {
                throw e;
            }
        }
    }

    @Override
    public boolean createWhole(Path path, byte[] content, Path unused, Runnable lastCheck) throws IOException {
        lastCheck.run();
        Path temporary = writeBeside(path, content);
        if (rename(temporary, path)) {
            return true;
        }
        delete(temporary, false);
        if (statusOrNull(path) == null) {
            throw new IOException("HDFS refused the rename of " + temporary);
        }
        return false;
    }

    @Override
    public void replaceWhole(Map<Path, byte[]> contents) throws IOException {
        for (Map.Entry<Path, byte[]> file : contents.entrySet()) {
            files.rename(writeBeside(file.getKey(), file.getValue()), file.getKey(), Options.Rename.OVERWRITE);
        }
    }

    @Override
    public void makeDirectories(Path directory, Collection<Path> unsynced) throws IOException {
        if (!Sharing.coversDirectory(directory)) {
            files.mkdirs(directory);
        } else if (statusOrNull(directory) == null) {
            makeDirectories(directory.getParent(), unsynced);
            int shared = Sharing.ofDirectory(directory, sharedMode(files.getFileStatus(directory.getParent())));
            files.mkdirs(directory, withBits(FsPermission.getDirDefault(), shared));
        }
    }

    /** With an access list, the mode does not say who may write, and the list's default entries decide. */
    private static int sharedMode(FileStatus directory) {
        return directory.hasAcl() ? 0 : directory.getPermission().toShort();
    }

    /** The usual permission, with bits that the umask does not take away. */
    private FsPermission withBits(FsPermission usual, int bits) {
        FsPermission masked = usual.applyUMask(FsPermission.getUMask(files.getConf()));
        return FsCreateModes.create(new FsPermission((short) (masked.toShort() | bits)), usual);
    }

    @Override
    public void checkWriteAccess(Path directory) throws IOException {
        files.access(directory, FsAction.WRITE);
    }

    @Override
    public @Nullable Access access(Path path) throws IOException {
        FileStatus status = statusOrNull(path);
        return status == null
                ? null
                : new Access(
                        status.getPermission().toShort(),
                        status.getOwner(),
                        status.getGroup(),
                        status.hasAcl()
                                ? AclEntry.aclSpecToString(
                                        files.getAclStatus(path).getEntries())
                                : "");
    }

    @Override
    public void setAccess(Path directory, Access access) throws IOException {
        Access granted = access;
        try {
            files.setOwner(directory, null, access.group());
        } catch (AccessControlException notOurGroup) {
            granted = access.withoutGroup();
        }
        if (files.getFileStatus(directory).hasAcl()) {
            files.removeAcl(directory);
        }
        if (!access.acl().isEmpty()) {
            files.modifyAclEntries(directory, AclEntry.parseAclSpec(access.acl(), true));
        }
        files.setPermission(directory, new FsPermission((short) (granted.mode() | Access.OWNER_BITS)));
    }

    /** HDFS lets only the owner and the superuser set a mode, and has no other way to ask who they are. */
    @Override
    public boolean actsAsOwner(Path path) throws IOException {
        try {
            files.setPermission(path, files.getFileStatus(path).getPermission());
            return true;
        } catch (AccessControlException e) {
            return false;
        }
    }

    @Override
    public boolean canRename(Path from, Path to) throws IOException {
        return Objects.equals(files.getEZForPath(from), files.getEZForPath(to));
    }

    /** As in Hadoop's shell, the name node's setting counts, or else the client's. */
    @Override
    public boolean hasTrash() throws IOException {
        return files.getServerDefaults().getTrashInterval() > 0
                || files.getConf().getFloat("fs.trash.interval", 0) > 0;
    }

    @Override
    public boolean moveToTrash(Path path) throws IOException {
        Configuration configuration = new Configuration(files.getConf());
        long minutes = files.getServerDefaults().getTrashInterval();
        if (minutes > 0) {
            configuration.setLong("fs.trash.interval", minutes);
        }
        return new Trash(files, configuration).moveToTrash(path);
    }

    /** Hadoop's plain rename would put the source inside a directory of the target's name. */
    @Override
    public boolean rename(Path source, Path target) throws IOException {
        try {
            files.rename(source, target, Options.Rename.NONE);
            return true;
        } catch (FileNotFoundException | FileAlreadyExistsException e) {
            return false;
        }
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        try {
            return super.delete(path, recursive);
        } catch (RemoteException e) {
            if (e.unwrapRemoteException() instanceof PathIsNotEmptyDirectoryException) {
                return false;
            }
            throw e;
        }
    }

    /** An append takes the file's lease if it is free, or has run out. */
    @Override
    public @Nullable HeldLock tryLock(Path path, String holder) throws IOException {
        OutputStream open;
        try {
            open = statusOrNull(path) == null
                    ? create(path)
                    : files.append(path, EnumSet.of(CreateFlag.APPEND, CreateFlag.NEW_BLOCK), BUFFER_BYTES, null);
        } catch (FileAlreadyExistsException | AlreadyBeingCreatedException e) {
            return null;
        } catch (RemoteException e) {
            if (HELD.stream().anyMatch(e.getClassName()::endsWith)) {
                return null;
            }
            throw e;
        } catch (FileNotFoundException e) {
            if (statusOrNull(path.getParent()) != null) {
                return null;
            }
            throw e;
        }
        if (!holder.isEmpty()) {
            quietly(path, () -> files.setXAttr(path, HOLDER, holder.getBytes(UTF_8)));
        }
        return () -> quietly(path, open);
    }

    @Override
    public String holderOf(Path lock) throws IOException {
        return new String(files.getXAttrs(lock).getOrDefault(HOLDER, "another process".getBytes(UTF_8)), UTF_8);
    }

    /** Under a name of its own, since a writer that has lost its lock may still be at work. */
    private Path writeBeside(Path path, byte[] content) throws IOException {
        Path temporary = Storage.child(path.getParent(), UUID.randomUUID() + ".tmp");
        try (OutputStream out = create(temporary)) {
            out.write(content);
        }
        return temporary;
    }

    /** A lease's file is deleted while it is open, and an interrupt must not keep a lock from being freed. */
    private static void quietly(Path lock, Closeable step) {
        boolean interrupted = Thread.interrupted();
        try {
            step.close();
        } catch (IOException e) {
            LoggerFactory.getLogger(HdfsStore.class).debug("Could not update the lock {}", lock, e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
