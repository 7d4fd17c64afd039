//! What a Parquet footer says about its writer and its rows.

use std::sync::Arc;

use arrow::datatypes::{Schema, SchemaRef};
use datafusion::catalog::Session;
use datafusion::common::Statistics;
use datafusion::common::stats::Precision;
use datafusion::datasource::listing::PartitionedFile;
use datafusion::datasource::physical_plan::parquet::metadata::DFParquetMetadata;
use datafusion::datasource::physical_plan::parquet::{
    CachedParquetFileReaderFactory, ParquetFileReaderFactory,
};
use datafusion::error::Result;
use datafusion::execution::cache::cache_manager::FileMetadataCache;
use datafusion::object_store::ObjectMeta;
use datafusion::parquet::arrow::async_reader::AsyncFileReader;
use datafusion::parquet::basic::{ConvertedType, Type};
use datafusion::parquet::file::metadata::{PageIndexPolicy, ParquetMetaData};
use datafusion::parquet::file::statistics::Statistics as ChunkStatistics;
use datafusion::physical_plan::metrics::ExecutionPlanMetricsSet;
use futures_util::future::join_all;
use jiff::tz::TimeZone;

use crate::file_store::FileStore;
use crate::types::calendar::{GREGORIAN_START_DAY, parse_zone};
use crate::types::columns::TableColumns;
use crate::types::convert::Conventions;

/// The most footers that planning reads for one scan's statistics.
const MAX_SAMPLED_FILES: usize = 32;

/// Fetches footers through the session's cache.
#[derive(Clone, Debug)]
pub(crate) struct Footers {
    pub(super) store: FileStore,
    cache: Arc<FileMetadataCache>,
    size_hint: Option<usize>,
}

impl Footers {
    pub(crate) fn new(session: &dyn Session, store: FileStore) -> Self {
        Self {
            store,
            cache: session
                .runtime_env()
                .cache_manager
                .get_file_metadata_cache(),
            size_hint: session
                .config_options()
                .execution
                .parquet
                .metadata_size_hint,
        }
    }

    pub(super) async fn fetch(&self, file: &ObjectMeta) -> Result<Arc<ParquetMetaData>> {
        DFParquetMetadata::new(&self.store.pin(file), file)
            .with_metadata_size_hint(self.size_hint)
            .with_file_metadata_cache(Some(self.cache.clone()))
            .with_page_index_policy(Some(PageIndexPolicy::Skip))
            .fetch_metadata()
            .await
    }
}

impl ParquetFileReaderFactory for Footers {
    fn create_reader(
        &self,
        partition: usize,
        file: PartitionedFile,
        _size_hint: Option<usize>,
        metrics: &ExecutionPlanMetricsSet,
    ) -> Result<Box<dyn AsyncFileReader + Send>> {
        let store = Arc::new(self.store.pin(&file.object_meta));
        let factory = CachedParquetFileReaderFactory::new(store, self.cache.clone());
        factory.create_reader(partition, file, self.size_hint, metrics)
    }
}

/// The calendar and zone of a file. Hive and Spark 2 write the Julian calendar, and so does
/// Spark 3 in its legacy mode. Hive 3.1.2 and later record the zone that they converted from.
pub(crate) fn read_conventions(
    footer: &ParquetMetaData,
    session_zone: Option<TimeZone>,
) -> Result<Conventions> {
    let metadata = footer.file_metadata();
    let entries = metadata.key_value_metadata().into_iter().flatten();
    let get = |key: &str| {
        let entry = entries.clone().find(|entry| entry.key == key)?;
        Some(entry.value.as_deref().unwrap_or_default())
    };
    let (julian_dates, julian_timestamps) = match get("org.apache.spark.version") {
        Some(version) if !version.starts_with("2.") => {
            let is_legacy = get("org.apache.spark.legacyDateTime").is_some();
            let has_legacy_int96 =
                version.starts_with("3.0.") || get("org.apache.spark.legacyINT96").is_some();
            let has_int96 = (metadata.schema_descr().columns().iter())
                .any(|column| column.physical_type() == Type::INT96);
            (
                is_legacy,
                if has_int96 {
                    has_legacy_int96
                } else {
                    is_legacy
                },
            )
        }
        _ if get("org.apache.spark.sql.parquet.row.metadata").is_some() => (true, true),
        _ if metadata.schema_descr().name() == "hive_schema" => {
            (get("writer.date.proleptic") != Some("true"), true)
        }
        _ => (false, false),
    };
    Ok(Conventions {
        julian_dates: julian_dates && may_have_julian_dates(footer),
        julian_timestamps,
        zone: get("writer.time.zone").map_or(Ok(session_zone), parse_zone)?,
        positional_fields: false,
    })
}

/// Dates that need no conversion keep their row group and page pruning.
fn may_have_julian_dates(footer: &ParquetMetaData) -> bool {
    let chunks = footer.row_groups().iter().flat_map(|group| group.columns());
    chunks
        .filter(|chunk| chunk.column_descr().converted_type() == ConvertedType::DATE)
        .any(|chunk| match chunk.statistics() {
            Some(ChunkStatistics::Int32(days)) => {
                days.min_opt().is_none_or(|min| *min < GREGORIAN_START_DAY)
            }
            _ => true,
        })
}

/// Inexact statistics of the data columns at `projection`, extrapolated from evenly spaced files.
/// `None` if one of those is unreadable; the scan reports that with the file's name.
pub(crate) async fn estimate_statistics(
    footers: &Footers,
    files: &[PartitionedFile],
    columns: &TableColumns,
    projection: &[usize],
) -> Option<Statistics> {
    let sample_count = files.len().min(MAX_SAMPLED_FILES);
    let sample = (0..sample_count)
        .map(|index| &files[index * (files.len() - 1) / (sample_count - 1).max(1)].object_meta);
    let fields = projection.iter().map(|&index| {
        let field = columns.schema.file_schema().field(index).clone();
        field.with_name(&columns.data[index].name)
    });
    let schema = SchemaRef::new(Schema::new(fields.collect::<Vec<_>>()));
    let mut sampled = Vec::with_capacity(sample_count);
    for footer in join_all(sample.clone().map(|file| footers.fetch(file))).await {
        let footer = footer.ok()?;
        sampled.push(DFParquetMetadata::statistics_from_parquet_metadata(&footer, &schema).ok()?);
    }
    let merged = Statistics::try_merge_iter(&sampled, &schema).ok()?;

    let total_size: u64 = files.iter().map(|file| file.object_meta.size).sum();
    let factor = total_size as f64 / sample.map(|file| file.size).sum::<u64>() as f64;
    let extrapolate = |count: Precision<usize>| count.map(|count| (count as f64 * factor) as usize);
    let mut statistics = Statistics::new_unknown(columns.schema.table_schema());
    statistics.num_rows = extrapolate(merged.num_rows);
    statistics.total_byte_size = extrapolate(merged.total_byte_size);
    for (&index, mut column) in projection.iter().zip(merged.column_statistics) {
        column.null_count = extrapolate(column.null_count);
        column.byte_size = extrapolate(column.byte_size);
        statistics.column_statistics[index] = column;
    }
    Some(statistics.to_inexact())
}
