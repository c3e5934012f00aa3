package dev.skep.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.crypto.key.KeyProviderFactory;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * A name node and its data nodes on loopback. Given a principal and its keytab, they ask for Kerberos. It prints its
 * address, takes the lines {@code short leases} and {@code usual leases}, and ends with its input.
 */
public final class HdfsService {
    private static final long USUAL_SOFT_LEASE_MILLIS = 60_000;
    private static final long HARD_LEASE_MILLIS = 1_200_000;

    private static final int ERASURE_CODED_NODES = 3;
    private static final String ERASURE_CODING = "XOR-2-1-1024k";

    private HdfsService() {}

    public static void main(String[] arguments) throws IOException, NoSuchAlgorithmException {
        PrintStream answers = System.out;
        System.setOut(System.err);
        Configuration settings = new HdfsConfiguration();
        settings.setBoolean("dfs.namenode.edits.noeditlogchannelflush", true);
        settings.setBoolean("dfs.namenode.redundancy.considerLoad", false);
        settings.set("dfs.namenode.ec.system.default.policy", ERASURE_CODING);
        if (arguments.length > 0) {
            askForKerberos(settings, arguments[0], arguments[1]);
        } else {
            provideKey(settings);
        }
        MiniDFSCluster cluster = new MiniDFSCluster.Builder(settings, new File("cluster").getAbsoluteFile())
                .numDataNodes(arguments.length > 0 ? 1 : ERASURE_CODED_NODES)
                .build();
        cluster.waitActive();
        for (String user : List.of("alice", "bob")) {
            UserGroupInformation.createUserForTesting(user, new String[] {"staff"});
        }
        cluster.getFileSystem()
                .setPermission(
                        new org.apache.hadoop.fs.Path("/"), new org.apache.hadoop.fs.permission.FsPermission("777"));
        answers.println("READY hdfs://localhost:" + cluster.getNameNodePort());
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            // A dead client's lease lasts a minute, which a test need not wait for.
            cluster.setLeasePeriod(line.equals("short leases") ? 1 : USUAL_SOFT_LEASE_MILLIS, HARD_LEASE_MILLIS);
            answers.println("READY");
        }
        Runtime.getRuntime().halt(0);
    }

    /** The key {@code zone}, for encryption zones. Clients read the same file. */
    private static void provideKey(Configuration settings) throws IOException, NoSuchAlgorithmException {
        settings.set("hadoop.security.key.provider.path", "jceks://file" + new File("keys.jceks").getAbsolutePath());
        try (KeyProvider keys = KeyProviderFactory.getProviders(settings).get(0)) {
            keys.createKey("zone", KeyProvider.options(settings));
            keys.flush();
        }
    }

    private static void askForKerberos(Configuration settings, String principal, String keytab) {
        settings.set("hadoop.security.authentication", "kerberos");
        for (String daemon : List.of("namenode", "datanode")) {
            settings.set("dfs." + daemon + ".kerberos.principal", principal);
            settings.set("dfs." + daemon + ".keytab.file", keytab);
        }
        // A metastore of the same principal acts for its clients.
        settings.set("hadoop.proxyuser.hdfs.hosts", "127.0.0.1");
        settings.set("hadoop.proxyuser.hdfs.users", "*");
        settings.set("dfs.web.authentication.kerberos.principal", principal);
        settings.setBoolean("dfs.block.access.token.enable", true);
        settings.set("dfs.data.transfer.protection", "authentication");
        settings.setBoolean("ignore.secure.ports.for.testing", true);
    }
}
