//! The footer entries by which Hudi's bloom index finds a key: Hadoop's Bloom filter, and a range.

use arrow::array::StringArray;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use datafusion::parquet::file::metadata::KeyValue;

/// With `MAX_HASH_COUNT` hashes, this gives fewer than one false positive in a million.
const BITS_PER_KEY: usize = 40;
const MAX_HASH_COUNT: usize = 10;
/// Every reader fetches the footer, so a large file gets a less exact filter, as it does from Hudi.
const MAX_BIT_COUNT: usize = 1 << 23;
const FILTER_VERSION: i32 = -1;
const MURMUR_HASH_TYPE: u8 = 1;

pub(super) struct KeySummary {
    /// Its number of bits is a power of two.
    bits: Vec<u8>,
    hash_count: usize,
    range: Option<(String, String)>,
}

impl KeySummary {
    pub(super) fn new(key_count: usize) -> Self {
        let bit_count = (key_count * BITS_PER_KEY)
            .next_power_of_two()
            .clamp(64, MAX_BIT_COUNT);
        Self {
            bits: vec![0; bit_count / 8],
            // The best number is ln 2 for each bit that a key has.
            hash_count: (bit_count * 7 / (10 * key_count.max(1))).clamp(1, MAX_HASH_COUNT),
            range: None,
        }
    }

    pub(super) fn add_keys(&mut self, keys: &StringArray) {
        let mask = self.bits.len() * 8 - 1;
        for key in keys.iter().flatten() {
            let mut hash = 0;
            for _ in 0..self.hash_count {
                hash = hash_murmur2(key.as_bytes(), hash);
                let index = hash.unsigned_abs() as usize & mask;
                self.bits[index / 8] |= 1 << (index % 8);
            }
            let (min, max) = self
                .range
                .get_or_insert_with(|| (key.to_owned(), key.to_owned()));
            if is_less_in_java(key, min) {
                key.clone_into(min);
            } else if is_less_in_java(max, key) {
                key.clone_into(max);
            }
        }
    }

    pub(super) fn into_footer_entries(self) -> impl Iterator<Item = KeyValue> {
        let filter = [
            &FILTER_VERSION.to_be_bytes()[..],
            &(self.hash_count as i32).to_be_bytes(),
            &[MURMUR_HASH_TYPE],
            &(self.bits.len() as i32 * 8).to_be_bytes(),
            &self.bits,
        ];
        let mut entries = vec![(
            "org.apache.hudi.bloomfilter",
            STANDARD.encode(filter.concat()),
        )];
        if let Some((min, max)) = self.range {
            entries.extend([
                ("hoodie_min_record_key", min),
                ("hoodie_max_record_key", max),
            ]);
        }
        entries
            .into_iter()
            .map(|(key, value)| KeyValue::new(key.to_owned(), value))
    }
}

/// Java compares UTF-16 code units, in which a supplementary character precedes U+E000.
fn is_less_in_java(a: &str, b: &str) -> bool {
    match a.bytes().zip(b.bytes()).find(|(a, b)| a != b) {
        Some((0xee.., 0xee..)) => a.encode_utf16().lt(b.encode_utf16()),
        Some((a, b)) => a < b,
        None => a.len() < b.len(),
    }
}

/// Hadoop's MurmurHash2, which sign-extends the bytes after the last whole word.
fn hash_murmur2(data: &[u8], seed: i32) -> i32 {
    const MULTIPLIER: u32 = 0x5bd1_e995;
    let (words, tail) = data.as_chunks();
    let mut hash = seed.cast_unsigned() ^ data.len() as u32;
    for word in words {
        let word = u32::from_le_bytes(*word).wrapping_mul(MULTIPLIER);
        hash = hash.wrapping_mul(MULTIPLIER) ^ (word ^ word >> 24).wrapping_mul(MULTIPLIER);
    }
    for (index, byte) in tail.iter().enumerate() {
        hash ^= i32::from(byte.cast_signed()).cast_unsigned() << (8 * index);
    }
    if !tail.is_empty() {
        hash = hash.wrapping_mul(MULTIPLIER);
    }
    hash = (hash ^ hash >> 13).wrapping_mul(MULTIPLIER);
    (hash ^ hash >> 15).cast_signed()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn key_range_is_in_utf16_order() {
        let mut summary = KeySummary::new(4);
        summary.add_keys(&StringArray::from(vec!["\u{1f600}", "ab", "\u{ff21}", "a"]));
        assert_eq!(summary.range, Some(("a".into(), "\u{ff21}".into())));
    }
}
