import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Spark SQL on every core, on the metastore whose URI is the argument. It has no extensions, unless
 * system properties add them.
 */
public class SparkBenchmarkShell extends Shell {
  private final SparkSession spark;

  public static void main(String[] args) throws Exception {
    new SparkBenchmarkShell(args[0]).serve();
  }

  private SparkBenchmarkShell(String metastore) throws IOException {
    spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.ui.enabled", "false")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            // The default of 200 is meant for a cluster.
            .config("spark.sql.shuffle.partitions", 2L * Runtime.getRuntime().availableProcessors())
            .config("spark.hadoop.hive.exec.dynamic.partition.mode", "nonstrict")
            // DataFusion, when it reads by path, takes marker and checksum files for data.
            .config("spark.hadoop.mapreduce.fileoutputcommitter.marksuccessfuljobs", "false")
            .config("spark.hadoop.hive.metastore.uris", metastore)
            .config("spark.hadoop.hive.exec.scratchdir", System.getProperty("user.dir") + "/scratch")
            .enableHiveSupport()
            .getOrCreate();
    FileSystem.getLocal(spark.sparkContext().hadoopConfiguration()).setWriteChecksum(false);
  }

  @Override
  List<String> run(String statement) {
    List<String> rows = new ArrayList<>();
    if (!statement.isEmpty()) {
      for (Row row : spark.sql(statement).collectAsList()) {
        rows.add(row.mkString("|"));
      }
    }
    return rows;
  }
}
