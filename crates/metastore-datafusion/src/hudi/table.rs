//! A catalog entry's Hudi table, as its files describe it.

use metastore::lakehouse::{Lakehouse, TableFormat};
use metastore::layout::{TableLayout, get_flink_connector};
use metastore::{Error, Result, Table};

use super::avro::{Column, parse_columns};
use super::config::{PROPERTIES_PATH, TableConfig};
use super::directory::TableDirectory;
use super::metadata::CommitMetadata;
use super::timeline::Timeline;
use crate::types::columns::find_name;

/// Includes an entry that does not say which kind of table it is, such as one that Flink created.
pub(crate) fn is_hudi(entry: &Table) -> bool {
    match &TableFormat::of(entry) {
        Some(TableFormat::Other(name)) => name == "hudi",
        format => format.as_ref().is_some_and(TableFormat::is_hudi),
    }
}

/// Whether Flink's DDL defined the entry. Such a table has Flink's columns and defaults.
pub(super) fn is_flink_table(entry: &Table) -> bool {
    get_flink_connector(entry).is_some() || entry.parameters().get("connector") == Some("hudi")
}

#[derive(Clone, Debug)]
pub(super) struct HudiTable {
    pub(super) directory: TableDirectory,
    pub(super) config: TableConfig,
}

/// The schema as of one timeline.
#[derive(Debug)]
pub(super) struct TableSchema {
    pub(super) avro: String,
    pub(super) columns: Vec<Column>,
    /// The commit that recorded it, which is empty for the schema of a new table.
    pub(super) commit: CommitMetadata,
}

impl HudiTable {
    pub(super) async fn open(lake: &Lakehouse, entry: &Table) -> Result<Self> {
        let location = TableLayout::of(entry).location();
        let location = location.ok_or_else(|| Error::invalid_input("it has no location"))?;
        let directory = TableDirectory {
            storage: lake.storage().clone(),
            location: location.parse()?,
        };
        match TableConfig::load(&directory).await? {
            Some(config) => Ok(Self { directory, config }),
            None => Err(Error::not_found(format!(
                "{location} has no {PROPERTIES_PATH}"
            ))),
        }
    }

    pub(super) async fn load_timeline(&self) -> Result<Timeline> {
        Timeline::load(&self.directory, &self.config).await
    }

    /// The schema of the last commit that has one, or else the one that the table was created with.
    pub(super) async fn load_schema(&self, timeline: &Timeline) -> Result<TableSchema> {
        let mut instants = Vec::from_iter(timeline.get_completed());
        instants.sort_by_key(|&(time, instant)| instant.completion_time.as_ref().unwrap_or(time));
        let mut commit = CommitMetadata::default();
        for (_, instant) in instants.iter().rev() {
            commit = instant.read_metadata(&self.directory).await?;
            if commit.get_table_schema().is_some() {
                break;
            }
        }
        let create_schema = self.config.create_schema.as_deref();
        let avro = commit.get_table_schema().or(create_schema);
        let avro = avro.ok_or_else(|| Error::not_found("none of its commits records a schema"))?;
        let mut schema = TableSchema::parse(avro)?;
        if self.config.drops_partition_columns {
            let created = create_schema.map(TableSchema::parse).transpose()?;
            for name in &self.config.keys.partition_fields {
                if schema.find_column(name).is_err() {
                    let declared = created.as_ref().and_then(|created| {
                        Some(created.columns[created.find_column(name).ok()?].clone())
                    });
                    schema
                        .columns
                        .push(declared.unwrap_or_else(|| Column::new_string(name)));
                }
            }
        }
        Ok(TableSchema { commit, ..schema })
    }
}

impl TableSchema {
    pub(super) fn parse(avro: &str) -> Result<Self> {
        Ok(Self {
            avro: avro.to_owned(),
            columns: parse_columns(avro)?,
            commit: CommitMetadata::default(),
        })
    }

    pub(super) fn find_column(&self, name: &str) -> Result<usize> {
        let index = find_name(self.columns.iter().map(|column| &*column.name), name);
        index.ok_or_else(|| Error::invalid_input(format!("it has no top-level column {name:?}")))
    }

    /// The indices of the columns that are not among `partition_fields`, and of those that are. A
    /// field that is nested is neither.
    pub(super) fn split_columns(&self, partition_fields: &[String]) -> (Vec<usize>, Vec<usize>) {
        let keys = partition_fields
            .iter()
            .filter_map(|name| self.find_column(name).ok());
        let keys: Vec<_> = keys.collect();
        let data = (0..self.columns.len()).filter(|index| !keys.contains(index));
        (data.collect(), keys)
    }

    /// The indices of the columns in the order of `SELECT *` and INSERT. Flink keeps the declared
    /// order; Spark and Hive put the partition columns last.
    pub(super) fn get_sql_order(&self, entry: &Table, config: &TableConfig) -> Vec<usize> {
        if is_flink_table(entry) && !config.drops_partition_columns {
            return (0..self.columns.len()).collect();
        }
        let (data, keys) = self.split_columns(&config.keys.partition_fields);
        [data, keys].concat()
    }
}
