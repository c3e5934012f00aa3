package dev.skep.server.login;

/** Who sent a request. On a server with no users file, everyone is {@link #ANONYMOUS}. */
public record User(String name, boolean mayWrite) {
    public static final User ANONYMOUS = new User("anonymous", true);
}
