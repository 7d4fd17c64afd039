//! What a server can evaluate on a key, and the filters that test it.

use super::bound::BoundFilter;
use super::clause::is_plain_identifier;
use crate::{HiveType, partition_name};

/// What a server evaluates correctly on one partition key. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KeySupport {
    /// How far its order of strings is that of bytes.
    pub order: TextOrder,
    /// Whether `LIKE` matches the stored text, with `%` as the wildcard.
    pub has_like: bool,
    /// Whether every stored date is `yyyy-mm-dd`, and every integer has no padding, `+` or fraction.
    /// No probe can show this, so only the user sets it.
    pub has_canonical_values: bool,
    /// Whether a range compares the default partition as the text of its name, as in Hive.
    pub has_text_null: bool,
}

/// The characters that a database orders, relative to every other character, by their bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum TextOrder {
    /// None, as in the collation of a language.
    #[default]
    Unknown,
    /// The digits and the punctuation below the letters. The database may ignore case.
    Digits,
    /// Printable ASCII.
    Ascii,
}

impl TextOrder {
    fn is_ordered(self, character: char) -> bool {
        match self {
            Self::Unknown => false,
            Self::Digits => ('!'..'A').contains(&character),
            Self::Ascii => character.is_ascii_graphic(),
        }
    }

    /// The longest prefix of `text` to which the database compares any string as bytes do.
    pub(crate) fn get_ordered_prefix(self, text: &str) -> &str {
        text.split(|character| !self.is_ordered(character))
            .next()
            .unwrap_or_default()
    }

    /// `prefix` with `offset` added to its last character, if the result is still ordered.
    pub(super) fn shift_last_character(self, prefix: &str, offset: i8) -> Option<String> {
        let mut shifted = prefix.to_owned();
        let last = char::from(
            u8::try_from(shifted.pop()?)
                .ok()?
                .checked_add_signed(offset)?,
        );
        shifted.push(last);
        self.is_ordered(last).then_some(shifted)
    }
}

/// Filters that each select a known partition only if the server has one kind of support.
#[derive(Debug)]
pub(crate) struct Probes {
    pub(crate) digit_order: Option<String>,
    pub(crate) ascii_order: Option<String>,
    pub(crate) like: String,
    /// Whether only a call for names compares this key's stored text.
    pub(crate) needs_name_call: bool,
}

impl BoundFilter {
    /// Whether a server may compare the key with index `key` as text.
    pub(crate) fn is_text_key(&self, key: usize) -> bool {
        let key = &self.keys[key];
        is_plain_identifier(&key.name)
            && (key.type_name == "string" || matches!(key.hive_type, HiveType::Varchar(_)))
    }

    /// The probes of the key with index `key`, if one of the existing `names` has a plain value.
    pub(crate) fn build_probes<'a>(
        &self,
        key: usize,
        names: impl Iterator<Item = &'a str>,
    ) -> Option<Probes> {
        let is_plain = |text: &String| {
            text.starts_with(|c: char| c.is_ascii_alphanumeric())
                && text
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "-_. ".contains(c))
        };
        let values =
            names.filter_map(|name| Some(partition_name::values(name).ok()?.get(key)?.to_string()));
        let has_letter = |text: &str| text.contains(|c: char| c.is_ascii_alphabetic());
        let value = values
            .filter(is_plain)
            .max_by_key(|text| has_letter(text))?;
        let (name, is_text) = (&self.keys[key].name, self.is_text_key(key));
        let format_probe =
            |op: &str, literal: &str| format!("{name} = '{value}' and {name} {op} '{literal}'");
        let case_probe = match value.to_ascii_uppercase() {
            uppercase if uppercase != value => format_probe(">", &uppercase),
            _ => format_probe("<", &value.to_ascii_lowercase()),
        };
        Some(Probes {
            // A language's collation ignores `~`, or puts it before digits and letters.
            digit_order: is_text.then(|| format_probe("<", "~")),
            ascii_order: has_letter(&value).then_some(case_probe),
            like: format_probe("like", &format!("%{}%", &value[..1])),
            needs_name_call: !is_text,
        })
    }
}
