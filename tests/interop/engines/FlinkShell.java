import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;

/** Flink SQL on a local cluster. `MODE batch` or `MODE streaming` starts a session. */
public class FlinkShell extends Shell {
  private TableEnvironment session;

  public static void main(String[] args) throws Exception {
    new FlinkShell().serve();
  }

  @Override
  List<String> run(String statement) throws Exception {
    List<String> rows = new ArrayList<>();
    if (statement.startsWith("MODE ")) {
      session = startSession(statement.substring("MODE ".length()));
      return rows;
    }
    TableResult result = session.executeSql(statement);
    if (statement.startsWith("INSERT") || statement.startsWith("DELETE")) {
      result.await();
      return rows;
    }
    try (CloseableIterator<Row> results = result.collect()) {
      while (results.hasNext()) {
        Row row = results.next();
        StringJoiner values = new StringJoiner("|");
        for (int i = 0; i < row.getArity(); i++) {
          values.add(String.valueOf(row.getField(i)));
        }
        rows.add(values.toString());
      }
    }
    return rows;
  }

  private static TableEnvironment startSession(String mode) {
    Configuration settings = new Configuration();
    for (String key :
        new String[] {"rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host"}) {
      settings.setString(key, "127.0.0.1");
    }
    settings.setString("rest.bind-port", "0");
    settings.setString("execution.runtime-mode", mode);
    settings.setString("parallelism.default", "1");
    settings.setString("restart-strategy", "none");
    settings.setString("table.exec.hive.infer-source-parallelism", "false");
    if (mode.equals("streaming")) {
      settings.setString("execution.checkpointing.interval", "1s");
    }
    return TableEnvironment.create(EnvironmentSettings.newInstance().withConfiguration(settings).build());
  }
}
