import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.TableMigrationUtil;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.hive.HiveCatalog;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;

/**
 * Iceberg's HiveCatalog on the metastore whose URI is the argument. A command is followed by a
 * table's name and its own arguments, and has a method here.
 */
public class IcebergShell extends Shell {
  private final String metastore;
  private final HiveCatalog catalog;

  public static void main(String[] args) throws Exception {
    new IcebergShell(args[0]).serve();
  }

  private IcebergShell(String metastore) {
    this.metastore = metastore;
    catalog = openCatalog("hive", true);
  }

  private HiveCatalog openCatalog(String name, boolean isLockEnabled) {
    Configuration hadoop = new Configuration();
    hadoop.setBoolean("iceberg.engine.hive.lock-enabled", isLockEnabled);
    HiveCatalog opened = new HiveCatalog();
    opened.setConf(hadoop);
    opened.initialize(name, Map.of("uri", metastore));
    return opened;
  }

  @Override
  List<String> run(String statement) throws Exception {
    if (statement.isEmpty()) {
      return List.of();
    }
    String[] words = statement.split(" ");
    TableIdentifier name = TableIdentifier.parse(words[1]);
    switch (words[0]) {
      case "LIST" -> {
        return catalog.listTables(Namespace.of(words[1])).stream().map(TableIdentifier::name).toList();
      }
      case "TIME" -> {
        return timeCommits(catalog.loadTable(name), words[2].equals("append"), Integer.parseInt(words[3]));
      }
      case "CREATE" -> catalog.createTable(name, catalog.loadTable(TableIdentifier.parse(words[2])).schema());
      case "REGISTER" -> catalog.registerTable(name, words[2]);
      case "LOAD" -> {
        Table table = catalog.loadTable(name);
        table.newFastAppend().appendFile(writeRow(table, 0)).apply();
      }
      case "APPEND" ->
          appendInTwoThreads(name, Long.parseLong(words[2]), Integer.parseInt(words[3]), Boolean.parseBoolean(words[4]));
      case "IMPORT" -> importPartitions(catalog.loadTable(name), new File(words[2]));
      case "DELETE_EQUAL" -> deleteEqual(catalog.loadTable(name), words[2], words[3].split(","));
      default -> throw new IllegalArgumentException("unknown command " + words[0]);
    }
    return List.of();
  }

  private void appendInTwoThreads(TableIdentifier name, long firstId, int count, boolean isLockEnabled)
      throws Exception {
    List<Callable<Void>> writers = new ArrayList<>();
    for (long start : List.of(firstId, firstId + count)) {
      // Catalogs of one name would share a lock in this process.
      Table table = openCatalog("writer" + start, isLockEnabled).loadTable(name);
      writers.add(
          () -> {
            for (long id = start; id < start + count; id++) {
              // The barrier of writers.rs.
              long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(3);
              while (((BaseTable) table).operations().refresh().snapshots().size() < (id - start) / 5 * 5 * 6) {
                if (System.nanoTime() > deadline) {
                  throw new TimeoutException("another writer has stopped");
                }
                Thread.sleep(200);
              }
              table.newFastAppend().appendFile(writeRow(table, id)).commit();
            }
            return null;
          });
    }
    for (Future<Void> writer : Executors.newCachedThreadPool().invokeAll(writers)) {
      writer.get();
    }
  }

  private static EncryptedOutputFile newFile(Table table) {
    String location = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
    return EncryptedFiles.plainAsEncryptedOutput(table.io().newOutputFile(location));
  }

  private static DataFile writeRow(Table table, long id) throws IOException {
    var writer = new GenericFileWriterFactory.Builder(table).build().newDataWriter(newFile(table), table.spec(), null);
    try (writer) {
      writer.write(GenericRecord.create(table.schema()).copy("id", id, "name", "n" + id));
    }
    return writer.toDataFile();
  }

  /** Adds the Parquet files of a Hive table whose key is `part`, as Spark's `add_files` does. */
  private static void importPartitions(Table table, File directory) {
    NameMapping mapping = MappingUtil.create(table.schema());
    table.updateProperties().set(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(mapping)).commit();
    for (File partition : directory.listFiles(file -> file.getName().startsWith("part="))) {
      Map<String, String> values = Map.of("part", partition.getName().substring("part=".length()));
      MetricsConfig metrics = MetricsConfig.forTable(table);
      TableMigrationUtil.listPartition(values, "file:" + partition, "parquet", table.spec(), new Configuration(), metrics, mapping)
          .forEach(file -> table.newAppend().appendFile(file).commit());
    }
  }

  /** Commits an equality delete file. The column is a long or a string, and `NULL` is null. */
  private static void deleteEqual(Table table, String column, String[] values) throws IOException {
    Schema key = table.schema().select(column);
    var writer =
        new GenericFileWriterFactory.Builder(table)
            .equalityFieldIds(new int[] {key.findField(column).fieldId()})
            .equalityDeleteRowSchema(key)
            .build()
            .newEqualityDeleteWriter(newFile(table), table.spec(), null);
    try (writer) {
      for (String text : values) {
        Object value = text.equals("NULL") ? null : text.matches("\\d+") ? (Object) Long.valueOf(text) : text;
        writer.write(GenericRecord.create(key).copy(column, value));
      }
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }

  /** The milliseconds of each commit. An append adds one file, which is not written. */
  private static List<String> timeCommits(Table table, boolean isAppend, int count) {
    List<String> times = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      DataFile file =
          DataFiles.builder(table.spec())
              .withPath(table.location() + "/data/" + index + ".parquet")
              .withRecordCount(1)
              .withFileSizeInBytes(1000)
              .build();
      long started = System.nanoTime();
      if (isAppend) {
        table.newFastAppend().appendFile(file).commit();
      } else {
        table.updateProperties().set("counter", Integer.toString(index)).commit();
      }
      times.add(Double.toString((System.nanoTime() - started) / 1e6));
    }
    return times;
  }
}
