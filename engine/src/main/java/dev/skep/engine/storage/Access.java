package dev.skep.engine.storage;

import static java.util.Objects.requireNonNull;

/**
 * Who may use a file or directory.
 *
 * @param mode the permission bits, with the sticky and set-group-id bits
 * @param acl HDFS's further entries, as {@code setfacl} takes them, or empty
 */
public record Access(int mode, String owner, String group, String acl) {
    static final int OWNER_BITS = 0700;
    static final int GROUP_BITS = 070;

    private static final int STICKY_BIT = 01000;

    public Access {
        requireNonNull(owner, "owner");
        requireNonNull(group, "group");
        requireNonNull(acl, "acl");
    }

    boolean isSticky() {
        return (mode & STICKY_BIT) != 0;
    }

    boolean admitsAs(Access other) {
        return mode == other.mode && group.equals(other.group) && acl.equals(other.acl);
    }

    /** For a directory that could not be given this group, whose rights must not pass to another. */
    Access withoutGroup() {
        return new Access(mode & ~GROUP_BITS, owner, group, acl);
    }
}
