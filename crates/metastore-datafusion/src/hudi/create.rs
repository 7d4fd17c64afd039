//! Flink's `CREATE TABLE … WITH ('connector' = 'hudi')`.

use std::sync::LazyLock;

use datafusion::common::{not_impl_err, plan_datafusion_err, plan_err};
use datafusion::error::Result;
use metastore::lakehouse::Lakehouse;
use metastore::sql::{ConnectorColumn, ConnectorTable, CreateConnectorTable};
use metastore::storage::Location;
use metastore::{Config, Error, ErrorKind, MetastoreExt, TableName};
use regex::Regex;

use super::avro::{ColumnDefinition, build_schema};
use super::config::{KeyGenerator, KeyLayout, PROPERTIES_PATH, TableConfig};
use super::directory::TableDirectory;
use super::options::{
    DefinitionOptions, PATH, RECORD_KEY, SYNC_URIS, WriteOptions, resolve_aliases,
};
use super::sync::{CommitSync, describe_table};
use super::table::{HudiTable, TableSchema};
use super::write::RowLayout;
use crate::types::to_datafusion_error;

/// Flink's defaults, each of which applies if the table has such a column.
const DEFAULT_RECORD_KEY: &str = "uuid";
const DEFAULT_PRECOMBINE_FIELD: &str = "ts";

/// Creates the table's properties and its catalog entry. If the path already has a Hudi table with
/// this definition, the entry refers to that.
pub(crate) async fn create_table(statement: &CreateConnectorTable, lake: &Lakehouse) -> Result<()> {
    let create = async {
        let new_table = NewTable::plan(statement, lake).await?;
        match new_table.create(lake).await {
            Err(error) if error.kind() == ErrorKind::AlreadyExists && statement.if_not_exists() => {
                Ok(())
            }
            result => result.map_err(to_datafusion_error),
        }
    };
    let context = format!("cannot create {}", statement.name());
    create
        .await
        .map_err(|error: datafusion::error::DataFusionError| error.context(context))
}

struct NewTable<'a> {
    name: &'a TableName,
    definition: &'a ConnectorTable,
    table: HudiTable,
    schema: TableSchema,
    /// The text of `hoodie.properties`.
    properties: String,
}

impl<'a> NewTable<'a> {
    /// Rejects a table that we could not write.
    async fn plan(statement: &'a CreateConnectorTable, lake: &Lakehouse) -> Result<Self> {
        let (name, definition) = (statement.name(), statement.definition());
        let mut options = resolve_aliases(definition.options.clone())?;
        if let Some(uris) = options.remove(SYNC_URIS) {
            check_sync_uris(&uris, statement.catalog().config())?;
        }
        let options = WriteOptions::parse(options, name, true)?;
        let keys = build_key_layout(definition, &options.definition)?;
        let precombine_field = match options.precombine_field.as_deref() {
            None => has_column(definition, DEFAULT_PRECOMBINE_FIELD)
                .then(|| DEFAULT_PRECOMBINE_FIELD.to_owned()),
            Some(field) => {
                Some(field.to_lowercase()).filter(|field| field != RowLayout::NO_PRECOMBINE)
            }
        };
        let columns = definition.columns.iter().map(define_column);
        let avro = build_schema(name.table(), &columns.collect::<Result<Vec<_>>>()?);
        let schema = avro
            .and_then(|avro| TableSchema::parse(&avro))
            .map_err(to_datafusion_error)?;
        let built = TableConfig::build(name, &keys, precombine_field.as_deref(), &schema.avro);
        let (config, properties) = built.map_err(to_datafusion_error)?;
        RowLayout::new(&schema, &config, &options)?;

        let location = match &options.definition.path {
            Some(path) => path.parse(),
            None => get_default_location(name, lake).await,
        };
        let directory = TableDirectory {
            storage: lake.storage().clone(),
            location: location.map_err(to_datafusion_error)?,
        };
        Ok(Self {
            name,
            definition,
            table: HudiTable { directory, config },
            schema,
            properties,
        })
    }

    async fn create(&self, lake: &Lakehouse) -> metastore::Result<()> {
        let store = lake.store().uncached();
        store.get_database(self.name.database_name()).await?;
        let guard = store.lock_opts(self.name, lake.lock_options()).await?;
        let create = async {
            let lake = Lakehouse::new(guard.immediate_store()?, lake.storage().clone());
            if lake.store().table_exists(self.name).await? {
                return Err(Error::new(
                    ErrorKind::AlreadyExists,
                    "the table already exists",
                ));
            }
            match TableConfig::load(&self.table.directory).await? {
                Some(config) => self.register_existing(&lake, config).await,
                None => self.create_new(&lake).await,
            }
        };
        let result = create.await;
        // No write depends on the release.
        _ = guard.release().await;
        result
    }

    /// The properties come first, so that no entry is ever without them.
    async fn create_new(&self, lake: &Lakehouse) -> metastore::Result<()> {
        let directory = &self.table.directory;
        let files = directory.list_recursively("").await?;
        if let Some(file) = files.iter().find(|file| !file.is_hidden()) {
            return Err(Error::invalid_input(format!(
                "{} has data files, such as {:?}, and is not a Hudi table",
                directory.location, file.path
            )));
        }
        directory
            .write_file(PROPERTIES_PATH, self.properties.clone().into())
            .await?;
        let created = self.create_entry(lake, &self.table, &self.schema).await;
        // The other kinds leave it open whether some entry uses the properties.
        let is_rejected = |error: &Error| {
            !matches!(
                error.kind(),
                ErrorKind::OutcomeUnknown | ErrorKind::AlreadyExists
            )
        };
        if created.as_ref().is_err_and(is_rejected) {
            // If they remain, a repetition of the statement uses them.
            _ = directory.delete_file(PROPERTIES_PATH).await;
        }
        created
    }

    async fn register_existing(
        &self,
        lake: &Lakehouse,
        config: TableConfig,
    ) -> metastore::Result<()> {
        let table = HudiTable {
            config,
            ..self.table.clone()
        };
        let timeline = table.load_timeline().await?;
        let schema = table.load_schema(&timeline).await?;
        let (declared, stored) = (
            format_definition(&self.table, &self.schema),
            format_definition(&table, &schema),
        );
        if declared != stored {
            return Err(Error::invalid_input(format!(
                "{} has a Hudi table with another definition: {stored}",
                table.directory.location
            )));
        }
        self.create_entry(lake, &table, &schema).await?;
        let sync = CommitSync {
            lake,
            table: &table,
            schema: &schema,
            timeline: &timeline,
            written_partitions: None,
        };
        let synced = async {
            sync.sync_entry(&lake.store().get_table(self.name).await?)
                .await
        };
        synced.await.map_err(|error| {
            error.with_note("the entry was created, and may lack partitions until the next write")
        })
    }

    /// What Hudi's sync creates for Spark and Hive, with the properties by which Flink reads it.
    async fn create_entry(
        &self,
        lake: &Lakehouse,
        table: &HudiTable,
        schema: &TableSchema,
    ) -> metastore::Result<()> {
        let mut entry = describe_table(self.name, table, schema)
            .build_entries()?
            .remove(0);
        let properties = entry.parameters_mut();
        properties.insert(
            format!("flink.{PATH}"),
            table.directory.location.to_string(),
        );
        for (key, value) in self.definition.to_flink_properties() {
            properties.insert(key, value);
        }
        lake.store().create_table(entry).await
    }
}

/// All that two declarations of one table must agree on.
fn format_definition(table: &HudiTable, schema: &TableSchema) -> String {
    let format_column =
        |column: &super::avro::Column| format!("{} {}", column.name, column.hive_type);
    let keys = &table.config.keys;
    let definition = format!(
        "{} ({}), record key ({}), partitioned by ({})",
        if table.config.is_merge_on_read {
            "merge-on-read"
        } else {
            "copy-on-write"
        },
        Vec::from_iter(schema.columns.iter().map(format_column)).join(", "),
        keys.record_key.join(", "),
        keys.partition_fields.join(", ")
    );
    definition.to_lowercase()
}

/// A sync goes to the table's own catalog.
fn check_sync_uris(uris: &str, catalog: &Config) -> Result<()> {
    let requested = Config::from_uri(uris).and_then(|config| config.uris());
    let (requested, own) = (
        requested.map_err(to_datafusion_error)?,
        catalog.uris().unwrap_or_default(),
    );
    match requested.iter().any(|uri| own.contains(uri)) {
        true => Ok(()),
        false => not_impl_err!(
            "the option '{SYNC_URIS}' names another metastore than the table's catalog"
        ),
    }
}

async fn get_default_location(name: &TableName, lake: &Lakehouse) -> metastore::Result<Location> {
    let database = lake.store().get_database(name.database_name()).await?;
    let location = database.location_uri.filter(|uri| !uri.is_empty());
    let location =
        location.ok_or_else(|| Error::invalid_input(format!("the option '{PATH}' is missing")))?;
    location.parse::<Location>()?.join(name.table())
}

fn has_column(definition: &ConnectorTable, name: &str) -> bool {
    definition.columns.iter().any(|column| column.name == name)
}

fn build_key_layout(definition: &ConnectorTable, options: &DefinitionOptions) -> Result<KeyLayout> {
    let select = |clause: &Vec<String>, option: &Option<Vec<String>>| {
        let names = option
            .as_ref()
            .filter(|_| clause.is_empty())
            .unwrap_or(clause);
        Vec::from_iter(names.iter().map(|name| name.to_lowercase()))
    };
    let mut record_key = select(&definition.primary_key, &options.record_key);
    if record_key.is_empty() && has_column(definition, DEFAULT_RECORD_KEY) {
        record_key.push(DEFAULT_RECORD_KEY.to_owned());
    } else if record_key.is_empty() {
        return plan_err!("a Hudi table needs a PRIMARY KEY, or the option '{RECORD_KEY}'");
    }
    let partition_fields = select(&definition.partition_keys, &options.partition_fields);
    let inferred = KeyGenerator::infer(record_key.len(), partition_fields.len());
    let keys = KeyLayout {
        key_generator: match &options.key_generator {
            Some(KeyGenerator::Simple) | None => inferred,
            Some(other) => other.clone(),
        },
        record_key,
        partition_fields,
        is_hive_style: options.is_hive_style.unwrap_or(false),
        is_url_encoded: options.is_url_encoded.unwrap_or(false),
    };
    options.check_matches(&keys)?;
    Ok(keys)
}

fn define_column(column: &ConnectorColumn) -> Result<ColumnDefinition<'_>> {
    static PRECISION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\bTIMESTAMP\((\d)\)").unwrap());
    // A Hive type has no precision, and Flink takes the unit of a stored value from its own type.
    let precisions = PRECISION.captures_iter(&column.type_text);
    let mut types = precisions.map(|captures| match &captures[1] {
        "0" | "1" | "2" | "3" => Some("timestamp-millis"),
        "4" | "5" | "6" => Some("timestamp-micros"),
        _ => None,
    });
    let first_type = types.next().unwrap_or(Some("timestamp-micros"));
    let timestamp_type = first_type.filter(|_| types.all(|other| other == first_type));
    let timestamp_type = timestamp_type.ok_or_else(|| {
        plan_datafusion_err!(
            "column {:?}: its timestamps need one precision, of at most 6 digits",
            column.name
        )
    })?;
    Ok(ColumnDefinition {
        name: &column.name,
        hive_type: &column.hive_type,
        is_nullable: column.is_nullable,
        comment: column.comment.as_deref(),
        timestamp_type,
    })
}
