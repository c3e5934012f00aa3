package dev.skep.engine.storage;

import dev.skep.engine.error.Condition;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.slf4j.LoggerFactory;

/** The clients of one engine for HDFS and S3, each made when a path first needs it. */
final class RemoteStores implements AutoCloseable {
    static final List<String> SCHEMES = List.of("hdfs", "s3a", "s3", "s3n");

    private final HadoopSite site;
    private final boolean sync;
    private final Map<String, RemoteStore> byRoot = new ConcurrentHashMap<>();

    RemoteStores(HadoopSite site, boolean sync) {
        this.site = site;
        this.sync = sync;
    }

    static String rootOf(Path path) {
        URI uri = path.toUri();
        return uri.getScheme().toLowerCase(Locale.ROOT) + "://" + Objects.requireNonNullElse(uri.getAuthority(), "")
                + "/";
    }

    /** Each of its calls runs with a fresh login, and with Skep's own Hadoop on the thread's class loader. */
    Store of(Path path) throws IOException {
        RemoteStore known = byRoot.get(rootOf(path));
        RemoteStore store = known == null ? open(rootOf(path)) : known;
        InvocationHandler calls = (proxy, method, arguments) -> HadoopSite.withOwnClasses(() -> {
            site.user();
            return call(store, method, arguments);
        });
        return (Store) Proxy.newProxyInstance(Store.class.getClassLoader(), new Class<?>[] {Store.class}, calls);
    }

    private static Object call(Store store, Method method, Object[] arguments) throws IOException {
        try {
            return method.invoke(store, arguments);
        } catch (InvocationTargetException e) {
            throw ExceptionUtils.asRuntimeException(e.getCause());
        } catch (IllegalAccessException e) {
            throw new LinkageError(method.toString(), e);
        }
    }

    @Override
    public synchronized void close() {
        for (RemoteStore store : byRoot.values()) {
            try {
                store.close();
            } catch (IOException e) {
                LoggerFactory.getLogger(RemoteStores.class).warn("Could not close a file system", e);
            }
        }
        byRoot.clear();
    }

    private synchronized RemoteStore open(String root) throws IOException {
        RemoteStore store = byRoot.get(root);
        if (store == null) {
            try {
                store = site.asUser(() -> connect(URI.create(root)));
            } catch (IllegalArgumentException e) {
                throw new IOException(e.getMessage(), e);
            }
            byRoot.put(root, store);
        }
        return store;
    }

    private RemoteStore connect(URI root) throws IOException {
        Configuration configuration = new Configuration(site.configuration());
        if (!SCHEMES.contains(root.getScheme())) {
            throw Condition.UNSUPPORTED_FEATURE.error(
                    "Skep reaches the local disk, HDFS and S3, and not " + root + ".");
        }
        if (root.getAuthority() != null) {
            return root.getScheme().equals("hdfs")
                    ? HdfsStore.open(root, configuration, sync)
                    : S3Store.open(root, configuration, site.settings().lease());
        }
        URI standard = FileSystem.getDefaultUri(configuration);
        if (standard.getAuthority() == null || !standard.getScheme().equals(root.getScheme())) {
            throw Condition.INVALID_LOCATION.error(
                    root + " names no host or bucket, and fs.defaultFS gives none. Name it, or set HADOOP_CONF_DIR.");
        }
        return connect(standard);
    }
}
