//! Reading Flink's options so that none is ignored.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use datafusion::common::{not_impl_err, plan_err};
use datafusion::error::Result;
use metastore::Config;
use metastore::backend::quote_excerpt;

use crate::types::to_datafusion_error;

/// The options of a `WITH` clause or of an `OPTIONS` hint, or the settings of `SET`.
pub(crate) type OptionMap = BTreeMap<String, String>;

/// The options that are not read yet.
pub(crate) struct OptionReader(OptionMap);

impl OptionReader {
    pub(crate) fn new(options: OptionMap) -> Self {
        Self(options)
    }

    /// Removes `key`, in any letter case, since a key can contain a column's name.
    pub(crate) fn take_string(&mut self, key: &str) -> Option<String> {
        let key = key.to_lowercase();
        let mut matches = (self.0).extract_if(.., |other, _| other.to_lowercase() == key);
        matches.next().map(|(_, value)| value)
    }

    pub(crate) fn take_bool(&mut self, key: &str) -> Result<Option<bool>> {
        self.take_in_range(key, &(false..=true))
    }

    pub(crate) fn take_duration(&mut self, key: &str) -> Result<Option<Duration>> {
        let text = self.take_string(key);
        text.map(|text| parse_duration(key, &text)).transpose()
    }

    pub(crate) fn take_in_range<T: FromStr + PartialOrd + Debug>(
        &mut self,
        key: &str,
        range: &RangeInclusive<T>,
    ) -> Result<Option<T>> {
        let Some(text) = self.take_string(key) else {
            return Ok(None);
        };
        match text.trim().to_lowercase().parse() {
            Ok(value) if range.contains(&value) => Ok(Some(value)),
            _ => plan_err!(
                "the option {key} is {}; expected a value from {:?} to {:?}",
                quote_excerpt(&text),
                range.start(),
                range.end()
            ),
        }
    }

    /// Removes options that cannot change the result.
    pub(crate) fn ignore(&mut self, keys: &[&str]) {
        keys.iter().for_each(|key| _ = self.take_string(key));
    }

    /// Rejects any option that is left.
    pub(crate) fn finish(self) -> Result<()> {
        match self.0.keys().next() {
            Some(key) => not_impl_err!("the option {} is not supported", quote_excerpt(key)),
            None => Ok(()),
        }
    }
}

/// Parses the value of `key` as Flink does: a number without a unit is in milliseconds.
pub(crate) fn parse_duration(key: &str, text: &str) -> Result<Duration> {
    let text = text.trim();
    let has_unit = text.ends_with(char::is_alphabetic);
    let config = Config::from_pairs([(key, format!("{text}{}", if has_unit { "" } else { "ms" }))]);
    let duration = config.get_duration(&[key]).map_err(to_datafusion_error)?;
    Ok(duration.unwrap_or_default())
}
