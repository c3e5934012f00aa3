import java.lang.reflect.Field;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;

/** Prints the keys that the Hive on the class path knows, each after the scope in which it can be given. */
public final class HiveKeys {
    private static final List<String> HOLDERS =
            List.of("metastore.api.hive_metastoreConstants", "serde.serdeConstants", "serde2.lazy.LazySerDeParameters");

    public static void main(String[] args) throws ReflectiveOperationException {
        for (HiveConf.ConfVars setting : HiveConf.ConfVars.values()) {
            System.out.println("setting " + setting.varname);
        }
        for (String holder : HOLDERS) {
            for (Field field : Class.forName("org.apache.hadoop.hive." + holder).getFields()) {
                if (field.getType() == String.class && !field.getName().matches(".*_TYPE_NAME|HIVE_FILTER_FIELD.*")) {
                    System.out.println("textfile " + field.get(null));
                }
            }
        }
    }
}
