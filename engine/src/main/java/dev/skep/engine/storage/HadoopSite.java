package dev.skep.engine.storage;

import dev.skep.engine.config.ClusterSettings;
import dev.skep.engine.error.Condition;
import java.io.File;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** The cluster's settings, and who Skep is to it. Nothing is read until a remote service is first used. */
public final class HadoopSite {
    private static final String PREFIX = "hadoop.";
    private static final List<String> FILES = List.of("core-site.xml", "hdfs-site.xml", "hive-site.xml");

    /** In rising order of precedence. */
    private static final List<String> DIRECTORY_VARIABLES =
            List.of("HADOOP_CONF_DIR", "HIVE_CONF_DIR", "SPARK_CONF_DIR");

    private final ClusterSettings settings;
    private @Nullable Configuration configuration;
    private @Nullable UserGroupInformation user;

    public interface Action<T> {
        T run() throws IOException;
    }

    public HadoopSite(ClusterSettings settings) {
        this.settings = settings;
    }

    public ClusterSettings settings() {
        return settings;
    }

    /** The site's files on the class path, then those in its directories, then the URL's keys. Callers do not change it. */
    public synchronized Configuration configuration() {
        if (configuration == null) {
            Configuration read = new Configuration();
            read.setClassLoader(HadoopSite.class.getClassLoader());
            FILES.forEach(read::addResource);
            Stream.concat(DIRECTORY_VARIABLES.stream().map(System::getenv), Stream.of(settings.directory()))
                    .filter(directory -> directory != null && !directory.isBlank())
                    .flatMap(directory -> FILES.stream().map(name -> new File(directory, name)))
                    .filter(File::isFile)
                    .forEach(file -> read.addResource(NioFileSystem.toHadoop(file.toPath())));
            try {
                read.size();
            } catch (RuntimeException e) {
                throw Condition.INVALID_CONF_VALUE.error("Could not read Hadoop's settings: " + e.getMessage(), e);
            }
            settings.keys().forEach((key, value) -> {
                // Some of Hadoop's own keys start with the prefix.
                read.set(key, value);
                read.set(key.startsWith(PREFIX) ? key.substring(PREFIX.length()) : key, value);
            });
            configuration = read;
        }
        return configuration;
    }

    public boolean usesKerberos() {
        return settings.keytab() != null
                || configuration().get("hadoop.security.authentication", "").equalsIgnoreCase("kerberos");
    }

    /** Logs in from the keytab or the ticket cache if the site asks for Kerberos, and renews a ticket that is old. */
    public synchronized UserGroupInformation user() throws IOException {
        if (user == null) {
            user = logIn();
        }
        user.checkTGTAndReloginFromKeytab();
        return user;
    }

    /** Runs as the {@link #user}, and where Hadoop's search for its own classes finds them. */
    public <T> T asUser(Action<T> action) throws IOException {
        return withOwnClasses(() -> {
            try {
                return user().doAs((PrivilegedExceptionAction<T>) action::run);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new java.io.InterruptedIOException();
            }
        });
    }

    /** Hadoop and ORC look for their plug-ins on the thread's class loader, which may hold another Hadoop. */
    public static <T> T withOwnClasses(Action<T> action) throws IOException {
        Thread thread = Thread.currentThread();
        ClassLoader hosts = thread.getContextClassLoader();
        thread.setContextClassLoader(HadoopSite.class.getClassLoader());
        try {
            return action.run();
        } finally {
            thread.setContextClassLoader(hosts);
        }
    }

    private UserGroupInformation logIn() throws IOException {
        if (!usesKerberos()) {
            return UserGroupInformation.getCurrentUser();
        }
        Configuration secure = configuration();
        secure.set("hadoop.security.authentication", "kerberos");
        // Hadoop keeps this one setting for the whole JVM.
        if (!UserGroupInformation.isSecurityEnabled()) {
            UserGroupInformation.setConfiguration(secure);
        }
        String keytab = settings.keytab();
        if (keytab != null) {
            return UserGroupInformation.loginUserFromKeytabAndReturnUGI(settings.principal(), keytab);
        }
        UserGroupInformation current = UserGroupInformation.getCurrentUser();
        if (!current.hasKerberosCredentials()) {
            throw new IOException(
                    "the cluster needs Kerberos, and there is no ticket; run kinit, or set skep.kerberos.principal and skep.kerberos.keytab");
        }
        return current;
    }
}
