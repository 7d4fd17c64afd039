//! This library's side of `cargo xtask interop listing`. The arguments are the server's URI and the
//! path of the `metastore` command.
//!
//! Each line of standard input is `COMMAND<tab>TABLE<tab>ARGUMENT`, and its reply is the nanoseconds
//! that the call took. The reply to `rows` is the result of the last call. A blank line ends a reply.

use std::collections::HashMap;
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use metastore::prelude::*;
use metastore::server::Server;
use metastore::thrift::json;
use metastore::{
    DatabaseName, DropOptions, FileFormat, Filter, Partition, PartitionFields, PartitionQuery,
    Table, TableBuilder, TableName, blocking,
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const DATABASE: &str = "listing";
const CRAWLED_COLUMN_COUNT: usize = 40;

struct Client {
    store: Arc<dyn Metastore>,
    cached_store: Arc<dyn Metastore>,
    canonical_store: Arc<dyn Metastore>,
    gateway_store: Arc<dyn Metastore>,
    blocking_client: blocking::Client,
    tables: HashMap<String, Table>,
    found_partitions: Vec<Partition>,
    found_tables: Vec<Table>,
    start_time: Instant,
}

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [uri, cli_path] = &arguments[..] else {
        return Err("expected a URI and a path".into());
    };
    let gateway_runtime = tokio::runtime::Runtime::new()?;
    let gateway = gateway_runtime.block_on(async {
        let store = metastore::connect(uri.as_str()).await?;
        Server::builder().gateway(store).start().await
    })?;
    let gateway_uri = format!("thrift://{}", gateway.address());
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let connect = |key: &str| runtime.block_on(metastore::connect(format!("{uri}?{key}=true")));
    let mut client = Client {
        store: runtime.block_on(metastore::connect(uri.as_str()))?,
        cached_store: connect("metastore.cache.enabled")?,
        canonical_store: connect("metastore.client.assume.canonical.values")?,
        gateway_store: runtime.block_on(metastore::connect(gateway_uri.as_str()))?,
        blocking_client: blocking::connect(uri.as_str())?,
        tables: HashMap::new(),
        found_partitions: Vec::new(),
        found_tables: Vec::new(),
        start_time: Instant::now(),
    };
    for line in std::io::stdin().lines() {
        match line?.split('\t').collect::<Vec<_>>()[..] {
            ["rows"] => println!("{}", client.take_rows()),
            ["cli", table, filter] => {
                let mut command = Command::new(cli_path);
                command.args(["--uri", uri, "--json", "partitions", "--filter", filter]);
                let start_time = Instant::now();
                let output = command.arg(format!("{DATABASE}.{table}")).output()?;
                println!("{}\n", start_time.elapsed().as_nanos());
                for line in str::from_utf8(&output.stdout)?.lines() {
                    client
                        .found_partitions
                        .push(json::from_json(&line.parse()?)?);
                }
            }
            [command, table, argument] => {
                match command {
                    "blocking" => client.list_blocking(table, argument)?,
                    _ => runtime.block_on(client.run_command(command, table, argument))?,
                }
                println!("{}\n", client.start_time.elapsed().as_nanos());
            }
            ref words => return Err(format!("invalid command {words:?}").into()),
        }
    }
    Ok(())
}

impl Client {
    async fn run_command(&mut self, command: &str, name: &str, argument: &str) -> Result<()> {
        self.start_time = Instant::now();
        match command {
            "create" => self.create_table(name, argument).await?,
            "create-database" => {
                self.create_database(&TableName::new(argument, name))
                    .await?
            }
            "table" => {
                let name = TableName::new(DATABASE, name);
                self.found_tables = vec![self.store.get_table(&name).await?];
            }
            "crawl" => {
                let database = DatabaseName::new(argument);
                let names = self.store.list_tables(&database).await?;
                self.found_tables = self.store.get_tables(&database, &names).await?;
            }
            "add" | "alter" | "drop" => {
                self.write_partitions(command, name, argument.parse()?)
                    .await?
            }
            _ => {
                self.found_partitions = self
                    .read_partitions(command, name, argument.parse()?)
                    .await?
            }
        }
        Ok(())
    }

    async fn read_partitions(
        &self,
        command: &str,
        name: &str,
        filter: Filter,
    ) -> Result<Vec<Partition>> {
        let (table, query) = (&self.tables[name], PartitionQuery::from(filter));
        let partitions = match command {
            "list" => self.store.partitions(table, query),
            "cached" => self.cached_store.partitions(table, query),
            "canonical" => self.canonical_store.partitions(table, query),
            "gateway" => self.gateway_store.partitions(table, query),
            "locations" => self
                .store
                .partitions(table, query.fields(PartitionFields::LOCATION)),
            "first" => self.store.partitions(table, query.limit(1)),
            "latest" => {
                return Ok(Vec::from_iter(
                    self.store.latest_partition(table, query).await?,
                ));
            }
            _ => return Err(format!("invalid command {command:?}").into()),
        };
        Ok(partitions.try_collect().await?)
    }

    async fn write_partitions(&mut self, command: &str, name: &str, count: usize) -> Result<()> {
        let table = &self.tables[name];
        let (mut partitions, mut names) = (Vec::new(), Vec::new());
        for index in 0..count {
            let mut partition =
                table.new_partition([index / 24, index % 24].map(|it| it.to_string()));
            let name = table.partition_name(partition.values())?;
            let location = format!("{}/{name}", table.location().unwrap_or_default());
            partition.sd_mut().location = Some(location.into());
            partition.parameters_mut().insert("step", command);
            partitions.push(partition);
            names.push(name);
        }
        self.start_time = Instant::now();
        Ok(match command {
            "add" => self.store.add_partitions(table, partitions).await,
            "alter" => self.store.alter_partitions(table, partitions).await,
            _ => {
                self.store
                    .drop_partitions_opts(table, &names.into(), DropOptions::new())
                    .await
            }
        }?)
    }

    /// `schema` has the number of columns, and `NAME:TYPE` for each partition key.
    async fn create_table(&mut self, name: &str, schema: &str) -> Result<()> {
        let table_name = TableName::new(DATABASE, name);
        if !self
            .store
            .database_exists(table_name.database_name())
            .await?
        {
            self.store
                .create_database(table_name.database_name().into())
                .await?;
        }
        let (column_count, keys) = schema.split_once(' ').ok_or("expected partition keys")?;
        let keys = keys.split(' ').filter_map(|key| key.split_once(':'));
        let table = new_table_builder(&table_name, column_count.parse()?)
            .partition_keys(keys)
            .build();
        self.store.create_table(table).await?;
        self.tables
            .insert(name.to_owned(), self.store.get_table(&table_name).await?);
        Ok(())
    }

    /// Creates the database of `table`, and then `table`, which has no partition keys.
    async fn create_database(&self, table: &TableName) -> Result<()> {
        let (database, table) = (
            table.database_name().into(),
            new_table_builder(table, CRAWLED_COLUMN_COUNT).build(),
        );
        self.store.create_database(database).await?;
        Ok(self.store.create_table(table).await?)
    }

    fn list_blocking(&mut self, name: &str, filter: &str) -> Result<()> {
        self.start_time = Instant::now();
        let (table, filter) = (&self.tables[name], filter.parse::<Filter>()?);
        let partitions = self.blocking_client.partitions(table, filter);
        self.found_partitions = partitions.collect::<metastore::Result<_>>()?;
        Ok(())
    }

    fn take_rows(&mut self) -> String {
        let partitions = self.found_partitions.drain(..).map(|partition| {
            let mut row =
                Vec::from_iter(partition.values().iter().chain(partition.location())).join(" ");
            if let column_count @ 1.. = partition.columns().len() {
                let step = partition.parameters().get("step").unwrap_or("null");
                row += &format!(" {column_count} {step}");
            }
            row + "\n"
        });
        let tables = self.found_tables.drain(..);
        let tables = tables.map(|table| format!("{} {}\n", table.name(), table.columns().len()));
        partitions.chain(tables).collect()
    }
}

fn new_table_builder(name: &TableName, column_count: usize) -> TableBuilder {
    let names: Vec<_> = (0..column_count)
        .map(|index| format!("column_{index}"))
        .collect();
    let types = ["bigint", "string"].into_iter().cycle();
    TableBuilder::new(name, FileFormat::Parquet)
        .columns(names.iter().map(String::as_str).zip(types))
}
