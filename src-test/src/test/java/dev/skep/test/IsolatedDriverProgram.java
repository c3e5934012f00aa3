package dev.skep.test;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** Loads the driver as a tool does, in a loader of its own, and leaves another Hadoop on the thread's loader. */
final class IsolatedDriverProgram {
    private IsolatedDriverProgram() {}

    /** Takes a URL and statements, and prints the first value of each query. */
    public static void main(String[] arguments) throws Exception {
        List<URL> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            jars.add(new File(entry).toURI().toURL());
        }
        Driver driver = new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())
                .loadClass("dev.skep.jdbc.SkepDriver")
                .asSubclass(Driver.class)
                .getConstructor()
                .newInstance();
        try (Connection connection = driver.connect(arguments[0], new Properties());
                Statement statement = connection.createStatement()) {
            for (String sql : List.of(arguments).subList(1, arguments.length)) {
                if (statement.execute(sql)) {
                    ResultSet rows = statement.getResultSet();
                    System.out.println(rows.next() ? rows.getString(1) : "no row");
                }
            }
        }
    }
}
