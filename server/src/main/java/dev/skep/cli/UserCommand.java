package dev.skep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.error.Condition;
import dev.skep.server.login.User;
import dev.skep.server.login.UsersFile;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Writes a user into a server's users file. */
@Command(
        name = "user",
        description =
                "Adds a server's user, or changes one. The password is asked for, or is the first line of standard input.")
@SuppressWarnings("NullAway.Init")
final class UserCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "FILE", description = "The users file, which is made if it is missing.")
    private Path file;

    @Parameters(index = "1", paramLabel = "NAME")
    private String name;

    @Option(names = "--read-only", description = "The user may only run queries.")
    private boolean readOnly;

    @Override
    public Integer call() throws IOException {
        UsersFile.put(file, new User(name, !readOnly), password());
        return 0;
    }

    @SuppressWarnings("SystemConsoleNull")
    private char[] password() throws IOException {
        Console console = System.console();
        if (console == null) {
            return Objects.requireNonNullElse(
                            new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine(), "")
                    .toCharArray();
        }
        char[] password = console.readPassword("Password for %s: ", name);
        if (password == null || !Arrays.equals(password, console.readPassword("Again: "))) {
            throw Condition.INVALID_CONF_VALUE.error("The passwords differ. Nothing was changed.");
        }
        return password;
    }
}
