import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.DropPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.RequestPartsSpec;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

/**
 * Hive's own client, of any version, configured by the hive-site.xml on the class path. It runs the
 * commands of main.rs, which describes the protocol. The arguments are the server's port, and the
 * maximum number of names in one drop.
 */
public final class Listing {
  private static final String DATABASE = "listing";
  private static final short NO_LIMIT = -1;

  private final HiveMetaStoreClient client = connect();
  /** The client has no method that drops partitions by name, so this makes the one Thrift call. */
  private final ThriftHiveMetastore.Client thrift;
  private final int dropBatchSize;
  private Supplier<Stream<String>> rows = Stream::empty;
  private long startNanos;

  private Listing(int port, int dropBatchSize) throws Exception {
    this.dropBatchSize = dropBatchSize;
    TSocket socket = new TSocket("127.0.0.1", port);
    socket.open();
    thrift = new ThriftHiveMetastore.Client(new TBinaryProtocol(socket));
  }

  public static void main(String[] args) throws Exception {
    Listing listing = new Listing(Integer.parseInt(args[0]), Integer.parseInt(args[1]));
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    for (String line; (line = input.readLine()) != null; ) {
      String[] words = line.split("\t", -1);
      StringBuilder reply = new StringBuilder();
      if (words[0].equals("rows")) {
        listing.rows.get().forEach(row -> reply.append(row).append('\n'));
      } else {
        listing.startNanos = System.nanoTime();
        listing.runCommand(words[0], words[1], words[2]);
        reply.append(System.nanoTime() - listing.startNanos).append('\n');
      }
      System.out.println(reply);
    }
    System.exit(0);
  }

  /** The class of the configuration differs between versions. */
  private static HiveMetaStoreClient connect() throws Exception {
    Object conf;
    try {
      conf = Class.forName("org.apache.hadoop.hive.metastore.conf.MetastoreConf")
          .getMethod("newMetastoreConf").invoke(null);
    } catch (ClassNotFoundException beforeHive3) {
      conf = Class.forName("org.apache.hadoop.hive.conf.HiveConf").getConstructor().newInstance();
    }
    return HiveMetaStoreClient.class.getConstructor(conf.getClass()).newInstance(conf);
  }

  private void runCommand(String command, String table, String argument) throws Exception {
    switch (command) {
      case "list":
      case "blocking":
      case "cached":
      case "canonical":
      case "gateway":
      case "cli":
      case "locations":
        setRows(argument.isEmpty()
            ? client.listPartitions(DATABASE, table, NO_LIMIT)
            : client.listPartitionsByFilter(DATABASE, table, argument, NO_LIMIT),
            !command.equals("locations"));
        break;
      case "first":
      case "latest":
        List<String> names = client.listPartitionNames(DATABASE, table, NO_LIMIT);
        String name = command.equals("first") ? Collections.min(names) : Collections.max(names);
        setRows(Arrays.asList(client.getPartition(DATABASE, table, name)), true);
        break;
      case "crawl":
        setTables(client.getTableObjectsByName(argument, client.getAllTables(argument)));
        break;
      case "table":
        setTables(Arrays.asList(client.getTable(DATABASE, table)));
        break;
      default:
        writePartitions(command, table, Integer.parseInt(argument));
    }
  }

  private void writePartitions(String command, String tableName, int count) throws Exception {
    Table table = client.getTable(DATABASE, tableName);
    List<Partition> partitions = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      Partition partition = new Partition();
      partition.setDbName(DATABASE);
      partition.setTableName(tableName);
      partition.setValues(Arrays.asList("" + index / 24, "" + index % 24));
      partition.setSd(table.getSd().deepCopy());
      String name = "dt=" + index / 24 + "/hr=" + index % 24;
      partition.getSd().setLocation(table.getSd().getLocation() + "/" + name);
      partition.putToParameters("step", command);
      partitions.add(partition);
      names.add(name);
    }
    startNanos = System.nanoTime();
    if (command.equals("add")) {
      client.add_partitions(partitions, false, false);
    } else if (command.equals("alter")) {
      client.alter_partitions(DATABASE, tableName, partitions, null);
    } else {
      for (int start = 0; start < count; start += dropBatchSize) {
        List<String> batch = names.subList(start, Math.min(count, start + dropBatchSize));
        DropPartitionsRequest request =
            new DropPartitionsRequest(DATABASE, tableName, RequestPartsSpec.names(batch));
        request.setDeleteData(false);
        request.setNeedResult(false);
        thrift.drop_partitions_req(request);
      }
    }
  }

  private void setTables(List<Table> tables) {
    rows = () -> tables.stream().map(it -> it.getTableName() + " " + it.getSd().getColsSize());
  }

  private void setRows(List<Partition> partitions, boolean isWhole) {
    rows = () -> partitions.stream().map(it ->
        String.join(" ", it.getValues()) + " " + it.getSd().getLocation()
            + (isWhole ? " " + it.getSd().getColsSize() + " " + it.getParameters().get("step") : ""));
  }
}
