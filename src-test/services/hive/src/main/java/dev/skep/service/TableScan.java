package dev.skep.service;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.vector.VectorExtractRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatchCtx;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.serde2.ColumnProjectionUtils;
import org.apache.hadoop.hive.serde2.Deserializer;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Reads the files in a table's directory. With the property {@code scan.vectorized}, it uses the readers of Hive's
 * vectorized engine. With {@code scan.hashed}, a row starts with its file's bucket and the one for those columns.
 */
final class TableScan {
    private final Properties table;
    private final JobConf job = new JobConf();
    private final Deserializer serde;
    private final StructObjectInspector inspector;
    private final List<String> rows = new ArrayList<>();

    TableScan(Properties table) throws Exception {
        this.table = table;
        table.stringPropertyNames().forEach(key -> job.set(key, table.getProperty(key)));
        job.set("schema.evolution.columns", table.getProperty("columns"));
        job.set("schema.evolution.columns.types", table.getProperty("columns.types"));
        List<String> names = List.of(table.getProperty("columns").split(","));
        ColumnProjectionUtils.appendReadColumns(
                job, IntStream.range(0, names.size()).boxed().collect(Collectors.toList()));
        job.set(ColumnProjectionUtils.READ_COLUMN_NAMES_CONF_STR, String.join(",", names));
        serde = Class.forName(table.getProperty("serialization.lib"))
                .asSubclass(Deserializer.class)
                .getConstructor()
                .newInstance();
        // The one way to start a serde that all versions share.
        serde.getClass()
                .getMethod("initialize", Configuration.class, Properties.class, Properties.class)
                .invoke(serde, job, table, null);
        inspector = (StructObjectInspector) serde.getObjectInspector();
    }

    List<String> rows() throws Exception {
        StructObjectInspector declared =
                (StructObjectInspector) TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(
                        TypeInfoUtils.getTypeInfoFromObjectInspector(inspector));
        if (table.containsKey("scan.vectorized")) {
            VectorizedRowBatchCtx batches = new VectorizedRowBatchCtx();
            batches.init(declared, new String[0]);
            MapWork work = new MapWork();
            work.setVectorMode(true);
            work.setVectorizedRowBatchCtx(batches);
            job.setBoolean("hive.vectorized.execution.enabled", true);
            job.set(
                    "hive.exec.plan",
                    new File("plan" + System.nanoTime()).toURI().toString());
            Utilities.setMapWork(job, work);
        }
        @SuppressWarnings("unchecked")
        InputFormat<Object, Object> format = (InputFormat<Object, Object>)
                ReflectionUtils.newInstance(Class.forName(table.getProperty("file.inputformat")), job);
        for (File file :
                new File(table.getProperty("location")).listFiles((directory, name) -> !name.matches("[._].*"))) {
            RecordReader<Object, Object> reader = format.getRecordReader(
                    new FileSplit(new Path(file.toURI()), 0, file.length(), new String[0]), job, Reporter.NULL);
            Object key = reader.createKey();
            Object value = reader.createValue();
            while (reader.next(key, value)) {
                if (value instanceof VectorizedRowBatch batch) {
                    addBatch(batch, declared, file);
                } else if (table.containsKey("scan.vectorized")) {
                    throw new IllegalStateException("The reader is not vectorized");
                } else {
                    add(serde.deserialize((Writable) value), inspector, file);
                }
            }
            reader.close();
        }
        return rows;
    }

    private void addBatch(VectorizedRowBatch batch, StructObjectInspector declared, File file) throws Exception {
        VectorExtractRow extractor = new VectorExtractRow();
        int width = declared.getAllStructFieldRefs().size();
        extractor.init(declared, IntStream.range(0, width).boxed().collect(Collectors.toList()));
        for (int row = 0; row < batch.size; row++) {
            Object[] values = new Object[width];
            extractor.extractRow(batch, row, values);
            add(Arrays.asList(values), declared, file);
        }
    }

    private void add(Object row, StructObjectInspector struct, File file) throws ReflectiveOperationException {
        if (!table.containsKey("scan.hashed")) {
            rows.add(ValueText.of(row, struct));
            return;
        }
        List<String> keys = List.of(table.getProperty("scan.hashed").split(","));
        Object[] values = keys.stream()
                .map(key -> struct.getStructFieldData(row, struct.getStructFieldRef(key)))
                .toArray();
        ObjectInspector[] types = keys.stream()
                .map(key -> struct.getStructFieldRef(key).getFieldObjectInspector())
                .toArray(ObjectInspector[]::new);
        // Hive 3 gave the first hash's name to the second.
        boolean old = !table.getProperty("bucketing_version", "1").equals("2")
                && Arrays.stream(ObjectInspectorUtils.class.getMethods())
                        .anyMatch(method -> method.getName().equals("getBucketNumberOld"));
        Object bucket = ObjectInspectorUtils.class
                .getMethod(
                        old ? "getBucketNumberOld" : "getBucketNumber",
                        Object[].class,
                        ObjectInspector[].class,
                        int.class)
                .invoke(null, values, types, Integer.parseInt(table.getProperty("bucket_count")));
        rows.add(Utilities.getBucketIdFromFile(file.getName()) + " " + bucket + " " + ValueText.of(row, struct));
    }
}
