//! Java's hybrid Julian calendar, and time zones.

use datafusion::common::config::ConfigOptions;
use datafusion::common::exec_datafusion_err;
use datafusion::error::Result;
use jiff::civil::{DateTime, date};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use metastore::HiveType;
use metastore::layout::PartitionValue;

pub(crate) const MICROS_PER_SECOND: i64 = 1_000_000;
pub(crate) const MICROS_PER_DAY: i64 = 86_400 * MICROS_PER_SECOND;
/// 1582-10-15, the first day of the Gregorian calendar, in days since 1970-01-01.
pub(crate) const GREGORIAN_START_DAY: i32 = -141_427;
/// 1900-01-01, before which `java.util.TimeZone` has no transitions.
const JAVA_TRANSITIONS_START_SECOND: i64 = -2_208_988_800;
const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);

/// The days since 1970-01-01 of a proleptic Gregorian date. `day` may exceed the month's length.
#[inline]
pub(crate) fn count_days(year: i64, month: i64, day: i64) -> i64 {
    // Years start on March 1 here, so that a leap day is last.
    let (year, month_index) = (year - i64::from(month <= 2), (month + 9) % 12);
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month_index + 2) / 5 + day - 719_469
}

/// The proleptic Gregorian day that has the year, month and day of `days` in the hybrid calendar.
pub(crate) fn rebase_julian_days(days: i64) -> i64 {
    if days >= GREGORIAN_START_DAY.into() {
        return days;
    }
    let year = (4 * (days + 719_470) + 3).div_euclid(1461);
    days + 2 - year.div_euclid(100) + year.div_euclid(400)
}

pub(crate) fn rebase_julian_micros(micros: i64) -> i64 {
    let days = micros.div_euclid(MICROS_PER_DAY);
    micros.saturating_add((rebase_julian_days(days) - days) * MICROS_PER_DAY)
}

/// The zone of `datafusion.execution.time_zone`. `None` is UTC.
pub(crate) fn get_session_zone(options: &ConfigOptions) -> Result<Option<TimeZone>> {
    let name = options.execution.time_zone.as_ref();
    name.map_or(Ok(None), |name| parse_zone(name.as_str()))
}

/// Reads an IANA name, or an offset such as `GMT+08:00`. `None` is UTC.
pub(crate) fn parse_zone(name: &str) -> Result<Option<TimeZone>> {
    let zone = match parse_fixed_offset(name) {
        Some(Offset::UTC) => return Ok(None),
        Some(offset) => TimeZone::fixed(offset),
        None => TimeZone::get(name)
            .map_err(|error| exec_datafusion_err!("unknown time zone {name:?}: {error}"))?,
    };
    Ok(Some(zone))
}

pub(crate) fn parse_fixed_offset(zone: &str) -> Option<Offset> {
    let zone = if zone == "Etc/UTC" { "UTC" } else { zone };
    match PartitionValue::parse(&format!("1970-01-01 00:00:00 {zone}"), &HiveType::Timestamp) {
        Ok(PartitionValue::Timestamp { seconds, .. }) => {
            Offset::from_seconds((-seconds).try_into().ok()?).ok()
        }
        _ => None,
    }
}

/// The local time in `zone` of an instant, both in microseconds since 1970-01-01. `is_legacy`
/// selects the offsets of `java.util.TimeZone`, which uses today's standard offset before 1900.
pub(crate) fn to_local_micros(micros: i64, zone: &TimeZone, is_legacy: bool) -> i64 {
    let get_offset = |second: i64| {
        let second = second.clamp(Timestamp::MIN.as_second(), Timestamp::MAX.as_second());
        zone.to_offset(Timestamp::from_second(second).unwrap_or_default())
    };
    let second = micros.div_euclid(MICROS_PER_SECOND);
    let offset = if is_legacy && second < JAVA_TRANSITIONS_START_SECOND {
        const JANUARY_AND_JULY_2025: [i64; 2] = [1_735_689_600, 1_751_328_000];
        let [january, july] = JANUARY_AND_JULY_2025.map(get_offset);
        january.min(july)
    } else {
        get_offset(second)
    };
    micros.saturating_add(i64::from(offset.seconds()) * MICROS_PER_SECOND)
}

/// The instant of a local time in `zone`. An ambiguous time has the earlier offset, as in Java.
pub(crate) fn to_instant_micros(micros: i64, zone: &TimeZone) -> Option<i64> {
    Some(zone.to_timestamp(to_civil(micros)?).ok()?.as_microsecond())
}

pub(crate) fn to_civil(micros: i64) -> Option<DateTime> {
    EPOCH.checked_add(SignedDuration::from_micros(micros)).ok()
}

pub(crate) fn from_civil(time: DateTime) -> i64 {
    time.duration_since(EPOCH).as_nanos().div_euclid(1000) as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn julian_days_keep_their_year_month_and_day() {
        assert_eq!(count_days(1970, 1, 1), 0);
        assert_eq!(rebase_julian_days(-719_164), count_days(1, 1, 1));
        assert_eq!(rebase_julian_days(-141_428), count_days(1582, 10, 4));
        assert_eq!(rebase_julian_days(-141_427), count_days(1582, 10, 15));
    }
}
