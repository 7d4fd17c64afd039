//! The column types of Flink's DDL.

use metastore_core::types::StructField;
use metastore_core::{Error, HiveType, Result};

use super::parser::Parser;
use super::quoting::quote_name;

const MAX_DEPTH: usize = 64;
/// The length of `STRING` and `BYTES`.
const MAX_LENGTH: u32 = i32::MAX as u32;
const DEFAULT_TIMESTAMP_PRECISION: u32 = 6;
const TYPE_NAMES: [&str; 24] = [
    "ARRAY",
    "BIGINT",
    "BINARY",
    "BOOLEAN",
    "BYTES",
    "CHAR",
    "DATE",
    "DEC",
    "DECIMAL",
    "DOUBLE PRECISION",
    "DOUBLE",
    "FLOAT",
    "INT",
    "INTEGER",
    "MAP",
    "NUMERIC",
    "ROW",
    "SMALLINT",
    "STRING",
    "TIMESTAMP",
    "TIMESTAMP_LTZ",
    "TINYINT",
    "VARBINARY",
    "VARCHAR",
];

/// Parses a type, and returns the Hive type of its values and the text that Flink stores for it.
pub(super) fn parse_flink_type(parser: &mut Parser<'_>) -> Result<(HiveType, String)> {
    parse_type(parser, 0)
}

fn parse_type(parser: &mut Parser<'_>, depth: usize) -> Result<(HiveType, String)> {
    if depth > MAX_DEPTH {
        let message = format!("a type is nested more than {MAX_DEPTH} levels deep");
        return Err(Error::invalid_input(message));
    }
    parser.reject(&["INTERVAL", "MULTISET", "RAW", "TIME"])?;
    let name = parser.consume_any(&TYPE_NAMES);
    Ok(
        match name.ok_or_else(|| parser.syntax_error("a Flink type"))? {
            "ARRAY" => {
                parser.expect("<")?;
                let (element, text) = parse_member(parser, depth)?;
                parser.expect(">")?;
                (HiveType::Array(element.into()), format!("ARRAY<{text}>"))
            }
            "MAP" => {
                parser.expect("<")?;
                let (key, key_text) = parse_member(parser, depth)?;
                parser.expect(",")?;
                let (value, value_text) = parse_member(parser, depth)?;
                parser.expect(">")?;
                let text = format!("MAP<{key_text}, {value_text}>");
                (HiveType::Map(key.into(), value.into()), text)
            }
            "ROW" => parse_row(parser, depth)?,
            name => {
                let parameters = match parser.is_at("(") {
                    true => parser.parse_list(parse_parameter)?,
                    false => Vec::new(),
                };
                let is_zoned = name == "TIMESTAMP" && parser.consume("WITH LOCAL TIME ZONE");
                _ = name == "TIMESTAMP" && !is_zoned && parser.consume("WITHOUT TIME ZONE");
                build_primitive(if is_zoned { "TIMESTAMP_LTZ" } else { name }, &parameters)?
            }
        },
    )
}

fn parse_member(parser: &mut Parser<'_>, depth: usize) -> Result<(HiveType, String)> {
    let member = parse_type(parser, depth + 1)?;
    parser.reject(&["NOT NULL"]).map(|()| member)
}

/// `<name type, ...>` or `(name type, ...)`
fn parse_row(parser: &mut Parser<'_>, depth: usize) -> Result<(HiveType, String)> {
    let end = match parser.expect_any(&["<", "("])? {
        "<" => ">",
        _ => ")",
    };
    let (mut fields, mut texts) = (Vec::new(), Vec::new());
    loop {
        let name = parser.parse_name()?;
        let (hive_type, text) = parse_member(parser, depth)?;
        texts.push(format!("{} {text}", quote_name(&name)));
        fields.push(StructField::new(name, hive_type));
        if parser.expect_any(&[",", end])? == end {
            let text = format!("ROW<{}>", texts.join(", "));
            return Ok((HiveType::Struct(fields), text));
        }
    }
}

fn parse_parameter(parser: &mut Parser<'_>) -> Result<u32> {
    match parser.consume("0") {
        true => Ok(0),
        false => parser.parse_count(),
    }
}

fn build_primitive(name: &str, parameters: &[u32]) -> Result<(HiveType, String)> {
    let precision = parameters.first().unwrap_or(&DEFAULT_TIMESTAMP_PRECISION);
    Ok(match (name, parameters) {
        ("STRING" | "VARCHAR", []) => (HiveType::String, format!("VARCHAR({MAX_LENGTH})")),
        ("VARCHAR", [length]) if *length > u16::MAX.into() => {
            (HiveType::String, format!("VARCHAR({length})"))
        }
        ("CHAR", []) => build_primitive(name, &[1])?,
        ("BYTES" | "BINARY" | "VARBINARY", []) => {
            (HiveType::Binary, format!("VARBINARY({MAX_LENGTH})"))
        }
        ("BINARY" | "VARBINARY", [length]) => (HiveType::Binary, format!("{name}({length})")),
        ("TIMESTAMP", [] | [0..=9]) => (HiveType::Timestamp, format!("TIMESTAMP({precision})")),
        ("TIMESTAMP_LTZ", [] | [0..=9]) => {
            let text = format!("TIMESTAMP({precision}) WITH LOCAL TIME ZONE");
            (HiveType::TimestampLocalTz, text)
        }
        _ => {
            let list = Vec::from_iter(parameters.iter().map(u32::to_string)).join(",");
            let hive_type: HiveType = match parameters {
                [] => name.parse()?,
                _ => format!("{name}({list})").parse()?,
            };
            let text = hive_type.to_string().to_uppercase().replace(',', ", ");
            (hive_type, text)
        }
    })
}
