//! A table's data files, with what a query planner needs to read them.

use std::sync::Arc;
use std::time::SystemTime;

use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use metastore_core::layout::{PartitionValue, TableFormat};
use metastore_core::storage::Location;
use metastore_core::{Error, PartitionFields, PartitionQuery, Result, TableExt};
use metastore_thrift::StringMap;
use metastore_thrift::model::{Partition, Table};

use super::target::build_conflict;
use super::{Field, Lakehouse, Resolved};

/// A file that holds rows of a table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DataFile {
    /// Where it is.
    pub location: Location,
    /// Its length in bytes.
    pub size: u64,
    /// When it was last written, if the storage reports that.
    pub modified: Option<SystemTime>,
    /// Its entity tag on an object store.
    pub etag: Option<String>,
    /// What it shares with the other files of its partition.
    pub partition: Arc<ScannedPartition>,
}

/// A partition, or an unpartitioned table, as a [scan](Lakehouse::scan) found it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScannedPartition {
    /// A value for each partition key, in the keys' order.
    pub values: Vec<PartitionValue>,
    /// The directory that contains its files, at any depth.
    pub directory: Location,
    /// How its files are encoded. Equal descriptors of one scan are one allocation.
    pub descriptor: Arc<FileDescriptor>,
    /// The catalog's count of its rows, in all its files. It can be stale. A query whose
    /// [fields](PartitionQuery::fields) exclude the parameters does not fetch it.
    pub row_count: Option<u64>,
}

/// How the files of a partition are encoded. A partition keeps the format and columns that the table
/// had when it was added.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FileDescriptor {
    /// The file format.
    pub format: TableFormat,
    /// The SerDe's class name.
    pub serde_class: Option<String>,
    /// What Hive passes to the SerDe: the table's SerDe properties, overridden by the partition's,
    /// and those by the table's own properties. For a Spark data source, its options.
    pub properties: StringMap,
    /// The columns in the files, which exclude the partition keys.
    pub columns: Vec<Field>,
    /// Whether Spark reads the files with a data source of its own, and not with the SerDe.
    pub is_spark_data_source: bool,
}

impl DataFile {
    /// A file that a table format's own metadata lists. It is never rewritten, so it has no version.
    pub fn new(location: Location, size: u64, partition: Arc<ScannedPartition>) -> Self {
        Self {
            location,
            size,
            modified: None,
            etag: None,
            partition,
        }
    }
}

impl ScannedPartition {
    /// A partition whose row count is unknown.
    pub fn new(
        values: Vec<PartitionValue>,
        directory: Location,
        descriptor: Arc<FileDescriptor>,
    ) -> Self {
        Self {
            values,
            directory,
            descriptor,
            row_count: None,
        }
    }
}

impl FileDescriptor {
    /// Files that are read with no SerDe and no options.
    pub fn new(format: TableFormat, columns: Vec<Field>) -> Self {
        Self {
            format,
            serde_class: None,
            properties: StringMap::new(),
            columns,
            is_spark_data_source: false,
        }
    }
}

impl Resolved {
    /// How the table's new files are encoded. It is an error unless the table is plain files.
    pub fn descriptor(&self) -> Result<FileDescriptor> {
        let (table, layout) = (self.table(), self.layout());
        layout.check_plain_files()?;
        let schema = self.schema()?;
        let is_data_column = |field: &&Field| !schema.partition_keys.contains(&field.name);
        let mut properties = table.serde_parameters().clone();
        if !layout.is_spark_data_source() {
            properties.extend(table.parameters().iter());
        }
        Ok(FileDescriptor {
            format: self.format().expect("plain files have a format").clone(),
            serde_class: table.serde_class().map(str::to_owned),
            properties,
            columns: schema
                .fields
                .iter()
                .filter(is_data_column)
                .cloned()
                .collect(),
            is_spark_data_source: layout.is_spark_data_source(),
        })
    }
}

impl Lakehouse {
    /// The data files of the partitions that `query` selects, partition by partition. Hidden and
    /// empty files are skipped, and subdirectories are included. A table that is not plain files is
    /// `InvalidInput`.
    ///
    /// Like [`list_files`](Self::list_files), it has all the changes of each insert or overwrite or
    /// none, so the first file arrives once every directory is listed. Hive's overwrites reuse file
    /// names: a reader must fail if a file's size, `modified` or `etag` has changed since.
    pub fn scan(
        &self,
        table: &Table,
        query: impl Into<PartitionQuery>,
    ) -> BoxStream<'static, Result<DataFile>> {
        self.scan_with(table, query, |values| Ok(vec![true; values.len()]))
    }

    /// [`scan`](Self::scan), with a condition that a filter cannot express. `retain` gets the values
    /// of a batch of partitions, and returns for each whether to list its directory.
    pub fn scan_with(
        &self,
        table: &Table,
        query: impl Into<PartitionQuery>,
        retain: impl Fn(&[Vec<PartitionValue>]) -> Result<Vec<bool>> + Send + Sync + 'static,
    ) -> BoxStream<'static, Result<DataFile>> {
        let (lake, planned, query) = (self.clone(), Resolved::from(table.clone()), query.into());
        let list_files = async move {
            let (table, query) = (planned.table(), select_fields(query, &planned));
            let prune = |mut partitions: Vec<Partition>| {
                let values = partitions
                    .iter()
                    .map(|p| planned.partition_values(p.values()));
                let mask = retain(&values.collect::<Result<Vec<_>>>()?)?;
                if mask.len() != partitions.len() {
                    return Err(Error::invalid_input(format!(
                        "`retain` returned {} results for {} partitions",
                        mask.len(),
                        partitions.len()
                    )));
                }
                let mut mask = mask.into_iter();
                partitions.retain(|_| mask.next() == Some(true));
                Ok(partitions)
            };
            let (current, listed) = lake.list_snapshot(table, &query, &prune).await?;
            if !current
                .partition_keys()
                .names()
                .eq(table.partition_keys().names())
            {
                return Err(build_conflict(table, "its partition keys have changed"));
            }
            let mut describer = PartitionDescriber::new(planned, current)?;
            let mut data_files = Vec::new();
            for listing in listed {
                // An empty file has no rows, and is not valid Parquet or ORC.
                let mut files = listing.files;
                files.retain(|file| file.size > 0);
                if files.is_empty() {
                    continue;
                }
                let partition = describer.describe(listing.partition, listing.directory)?;
                let partition = Arc::new(partition);
                for file in files {
                    data_files.push(Ok(DataFile {
                        location: partition.directory.join(&file.path)?,
                        size: file.size,
                        modified: file.modified,
                        etag: file.etag,
                        partition: partition.clone(),
                    }));
                }
            }
            Ok(stream::iter(data_files))
        };
        stream::once(list_files).try_flatten().boxed()
    }
}

/// Projects the listing to the fields that a scan reads.
fn select_fields(query: PartitionQuery, table: &Resolved) -> PartitionQuery {
    let mut fields = PartitionFields::LOCATION;
    if !table.layout().is_spark_data_source() {
        fields = fields | PartitionFields::FORMAT | PartitionFields::COLUMNS;
    }
    if query
        .selected_fields()
        .contains(PartitionFields::PARAMETERS)
    {
        fields = fields | PartitionFields::PARAMETERS;
    }
    query.fields(fields)
}

struct PartitionDescriber {
    /// The caller's table, whose key types the values must have.
    planned: Resolved,
    /// The table for which the listed files were written.
    current: Table,
    table_descriptor: Arc<FileDescriptor>,
    /// The first partition with each distinct encoding.
    encodings: Vec<(Partition, Arc<FileDescriptor>)>,
}

impl PartitionDescriber {
    fn new(planned: Resolved, current: Table) -> Result<Self> {
        Ok(Self {
            planned,
            table_descriptor: Resolved::from(current.clone()).descriptor()?.into(),
            current,
            encodings: Vec::new(),
        })
    }

    fn describe(
        &mut self,
        partition: Option<Partition>,
        directory: Location,
    ) -> Result<ScannedPartition> {
        let (values, row_count, descriptor) = match partition {
            None => (
                Vec::new(),
                read_row_count(self.current.parameters()),
                self.table_descriptor.clone(),
            ),
            Some(partition) => (
                self.planned.partition_values(partition.values())?,
                read_row_count(partition.parameters()),
                self.get_descriptor(partition)?,
            ),
        };
        Ok(ScannedPartition {
            values,
            directory,
            descriptor,
            row_count,
        })
    }

    fn get_descriptor(&mut self, partition: Partition) -> Result<Arc<FileDescriptor>> {
        // Spark's data sources take only the location from a partition.
        if self.table_descriptor.is_spark_data_source {
            return Ok(self.table_descriptor.clone());
        }
        let has_same_encoding = |other: &Partition| {
            other.input_format() == partition.input_format()
                && other.serde_class() == partition.serde_class()
                && other.columns() == partition.columns()
                && get_serde_options(other).eq(get_serde_options(&partition))
        };
        let mut encodings = self.encodings.iter();
        if let Some((_, known)) = encodings.rfind(|(other, _)| has_same_encoding(other)) {
            return Ok(known.clone());
        }
        let built = self.build_descriptor(&partition)?;
        let mut known = self.encodings.iter().map(|(_, descriptor)| descriptor);
        let equal = known.find(|descriptor| ***descriptor == built).cloned();
        let descriptor = equal.unwrap_or_else(|| Arc::new(built));
        self.encodings.push((partition, descriptor.clone()));
        Ok(descriptor)
    }

    fn build_descriptor(&self, partition: &Partition) -> Result<FileDescriptor> {
        let mut descriptor = FileDescriptor::clone(&self.table_descriptor);
        let serde_class = partition.serde_class();
        if let Some(format) = TableFormat::of_classes(partition.input_format(), serde_class) {
            if !format.is_plain_files() {
                return Err(Error::invalid_input(format!(
                    "the partition {} of {} is not plain files: its format is {format}",
                    self.current.partition_name(partition.values())?,
                    self.current.full_name()
                )));
            }
            descriptor.format = format;
            descriptor.serde_class = serde_class.map(str::to_owned);
        }
        let options = get_serde_options(partition);
        let options = options.filter(|(key, _)| !self.current.parameters().contains_key(key));
        descriptor.properties.extend(options);
        let columns = partition.columns();
        if !columns.is_empty() && columns != self.current.columns() {
            descriptor.columns = columns.iter().map(Field::from).collect();
        }
        Ok(descriptor)
    }
}

/// The SerDe properties except `path`, in which Spark repeats the location.
fn get_serde_options(partition: &Partition) -> impl Iterator<Item = (&str, &str)> {
    let properties = partition.serde_parameters().iter();
    properties.filter(|(key, _)| *key != "path")
}

/// Hive stores -1, and often 0, for a count that it does not know.
fn read_row_count(properties: &StringMap) -> Option<u64> {
    let keys = ["spark.sql.statistics.numRows", "numRows"];
    let mut counts = keys
        .iter()
        .filter_map(|key| properties.get(key)?.parse().ok());
    counts.find(|&count| count > 0)
}
