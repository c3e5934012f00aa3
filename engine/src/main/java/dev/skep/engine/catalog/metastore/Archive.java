package dev.skep.engine.catalog.metastore;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trino.hive.thrift.metastore.Partition;
import io.trino.hive.thrift.metastore.Table;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TIOStreamTransport;

/** A dropped table's records, whole, in a form that a log entry can hold. */
record Archive(Table table, List<Partition> partitions) {
    String toText() throws TException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TIOStreamTransport out = new TIOStreamTransport(new BufferedOutputStream(
                new DeflaterOutputStream(Base64.getEncoder().wrap(bytes))))) {
            TProtocol protocol = new TCompactProtocol(out);
            table.write(protocol);
            protocol.writeI32(partitions.size());
            for (Partition partition : partitions) {
                partition.write(protocol);
            }
        }
        return bytes.toString(UTF_8);
    }

    static Archive fromText(String text) throws TException {
        try (TIOStreamTransport in = new TIOStreamTransport(new BufferedInputStream(new InflaterInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(text)))))) {
            TProtocol protocol = new TCompactProtocol(in);
            Table table = new Table();
            table.read(protocol);
            List<Partition> partitions = new ArrayList<>();
            for (int left = protocol.readI32(); left > 0; left--) {
                Partition partition = new Partition();
                partition.read(protocol);
                partitions.add(partition);
            }
            return new Archive(table, partitions);
        }
    }
}
