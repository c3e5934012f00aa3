import java.lang.reflect.Field;
import org.apache.orc.OrcConf;
import org.apache.spark.sql.catalyst.DataSourceOptions;
import org.apache.spark.sql.internal.SQLConf$;

/** Prints the keys that Spark and its Parquet and ORC know, each after the scope in which it can be given. */
public final class SparkKeys {
    public static void main(String[] args) throws ReflectiveOperationException {
        Class.forName("org.apache.spark.sql.hive.HiveUtils$");
        Class.forName("org.apache.spark.sql.internal.StaticSQLConf$");
        SQLConf$.MODULE$.getConfigEntries().forEach(entry -> {
            print("setting", entry.key());
            entry.alternatives().foreach(key -> print("setting", key));
        });
        for (OrcConf option : OrcConf.values()) {
            print("orc", option.getAttribute());
        }
        printOptions("csv", "catalyst.csv.CSVOptions");
        printOptions("json", "catalyst.json.JSONOptions");
        printOptions("text", "execution.datasources.text.TextOptions");
        printOptions("parquet", "execution.datasources.parquet.ParquetOptions");
        printOptions("orc", "execution.datasources.orc.OrcOptions");
        printOptions("parquet", "execution.datasources.FileIndexOptions");
        printConstants("parquet", "org.apache.spark.sql.catalyst.FileSourceOptions");
        printConstants("parquet", "org.apache.parquet.hadoop.ParquetInputFormat");
        printConstants("parquet", "org.apache.parquet.hadoop.ParquetOutputFormat");
    }

    private static void printOptions(String format, String name) throws ReflectiveOperationException {
        Object options = Class.forName("org.apache.spark.sql." + name + "$")
                .getField("MODULE$")
                .get(null);
        ((DataSourceOptions) options).getAllOptions().foreach(key -> print(format, key));
    }

    private static void printConstants(String format, String name) throws ReflectiveOperationException {
        for (Field field : Class.forName(name).getFields()) {
            if (field.getType() == String.class) {
                print(format, (String) field.get(null));
            }
        }
    }

    private static String print(String scope, String key) {
        System.out.println(scope + " " + key);
        return key;
    }
}
