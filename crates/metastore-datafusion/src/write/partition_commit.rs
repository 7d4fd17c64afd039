//! Flink's options of a Hive table's sink, from the table's properties and a statement's hint.

use datafusion::common::{not_impl_err, plan_err};
use datafusion::error::Result;
use metastore::backend::quote_excerpt;
use metastore::lakehouse::{CommitOptions, Lakehouse};
use metastore::{ErrorKind, StringList, Table};

use crate::options::{OptionMap, OptionReader, parse_duration};
use crate::types::to_datafusion_error;

const POLICY: &str = "sink.partition-commit.policy.kind";
const SUCCESS_FILE: &str = "sink.partition-commit.success-file.name";
const TRIGGER: &str = "sink.partition-commit.trigger";
const DELAY: &str = "sink.partition-commit.delay";
/// These choose only the number and the sizes of files.
const TUNING_OPTIONS: [&str; 7] = [
    "auto-compaction",
    "compaction.file-size",
    "sink.parallelism",
    "sink.rolling-policy.check-interval",
    "sink.rolling-policy.file-size",
    "sink.rolling-policy.rollover-interval",
    "sink.shuffle-by-partition.enable",
];

#[derive(Clone, Debug, Default)]
pub(super) struct PartitionCommit {
    success_file: Option<String>,
    trigger: Option<String>,
    delay: Option<String>,
}

impl PartitionCommit {
    /// The options of `hint` override the table's properties.
    pub(super) fn new(table: &Table, hint: OptionMap) -> Result<Self> {
        let mut options = OptionReader::new(hint);
        let [policy, success_file, trigger, delay] =
            [POLICY, SUCCESS_FILE, TRIGGER, DELAY].map(|key| {
                let stored = || table.parameters().get(key).map(str::to_owned);
                options.take_string(key).or_else(stored)
            });
        options.ignore(&TUNING_OPTIONS);
        options.finish()?;
        if table.partition_keys().is_empty() {
            return Ok(Self::default());
        }
        let policy = policy.unwrap_or_else(|| "metastore".into()).to_lowercase();
        let mut kinds = Vec::from_iter(policy.split(',').map(str::trim));
        kinds.sort_unstable();
        let success_file = match kinds[..] {
            ["metastore"] => None,
            ["metastore", "success-file"] => {
                Some(success_file.unwrap_or_else(|| "_SUCCESS".into()))
            }
            _ => {
                return not_impl_err!(
                    "the option {POLICY} is {}; use 'metastore' or 'metastore,success-file'",
                    quote_excerpt(&policy)
                );
            }
        };
        if let Some(name) = &success_file
            && (!name.starts_with('_') || name.contains('/'))
        {
            return plan_err!(
                "the option {SUCCESS_FILE} is {}; it must start with '_' and must not contain '/'",
                quote_excerpt(name)
            );
        }
        Ok(Self {
            success_file,
            trigger,
            delay,
        })
    }

    /// Rejects the options that would postpone a partition's commit in a streaming insert.
    pub(super) fn check_trigger(&self) -> Result<()> {
        let (key, value) = match (&self.trigger, &self.delay) {
            (Some(trigger), _) if !trigger.trim().eq_ignore_ascii_case("process-time") => {
                (TRIGGER, trigger)
            }
            (_, Some(delay)) if !parse_duration(DELAY, delay)?.is_zero() => (DELAY, delay),
            _ => return Ok(()),
        };
        not_impl_err!(
            "the option {key} is {}, but each commit adds its partitions at once; use \
             'process-time' with no delay",
            quote_excerpt(value)
        )
    }

    /// Marks the partitions of a commit, if the policy has a success file.
    pub(super) async fn write_success_files(
        &self,
        lake: &Lakehouse,
        table: &Table,
        partitions: impl IntoIterator<Item = StringList>,
    ) -> Result<()> {
        let Some(name) = &self.success_file else {
            return Ok(());
        };
        let options = CommitOptions::default().success_file(Some(name));
        for values in partitions {
            if let Err(error) = lake.commit_partition_opts(table, &values, &options).await {
                let note = format!("the rows are committed, but a partition may lack {name}");
                let error = error.with_kind(ErrorKind::OutcomeUnknown).with_note(note);
                return Err(to_datafusion_error(error));
            }
        }
        Ok(())
    }
}
