package dev.skep.server.http;

import dev.skep.server.login.User;
import java.net.URI;
import java.util.List;

/**
 * A request that has passed the {@link Gate}.
 *
 * @param contentType empty if it names none
 * @param cookies each as {@code name=value}
 * @param socket the client's address and port
 */
public record Request(
        User user, URI uri, String contentType, byte[] body, List<String> cookies, String socket, Caller caller) {}
