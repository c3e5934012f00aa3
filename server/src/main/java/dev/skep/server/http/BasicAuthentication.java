package dev.skep.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.server.login.Logins;
import dev.skep.server.login.User;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the name and the password in a request's {@code Authorization} header. */
final class BasicAuthentication {
    private static final Pattern BASIC = Pattern.compile("(?i)Basic +([A-Za-z0-9+/]{2,4000}={0,2})");

    private BasicAuthentication() {}

    /** Empty if the header is missing or wrong. */
    static Optional<User> check(@Nullable String authorization, Logins logins) {
        String[] pair = decode(authorization).split(":", 2);
        return pair.length < 2 ? Optional.empty() : logins.check(pair[0], pair[1].toCharArray());
    }

    private static String decode(@Nullable String authorization) {
        Matcher basic = BASIC.matcher(Objects.requireNonNullElse(authorization, ""));
        try {
            return basic.matches() ? new String(Base64.getDecoder().decode(basic.group(1)), UTF_8) : "";
        } catch (IllegalArgumentException e) {
            return "";
        }
    }
}
