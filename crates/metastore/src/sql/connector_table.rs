//! Flink's `CREATE TABLE ... WITH ('connector' = ...)`.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use metastore_core::backend::quote_excerpt;
use metastore_core::{Error, HiveType, Result};

use super::flink_types::parse_flink_type;
use super::parser::Parser;

/// A table as Flink's DDL defines it. The names of its columns are in lower case.
#[derive(Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ConnectorTable {
    /// The value of the option `connector`, in lower case.
    pub connector: String,
    /// The physical columns, including the partition keys.
    pub columns: Vec<ConnectorColumn>,
    /// The columns of the form `name AS expression`.
    pub computed_columns: Vec<ComputedColumn>,
    /// The columns of `PRIMARY KEY`.
    pub primary_key: Vec<String>,
    /// The columns of `PARTITIONED BY`.
    pub partition_keys: Vec<String>,
    /// The table's `COMMENT`.
    pub comment: Option<String>,
    /// The options other than `connector`, which the engine checks.
    pub options: BTreeMap<String, String>,
}

/// A physical column of a [`ConnectorTable`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ConnectorColumn {
    /// The name, in lower case.
    pub name: String,
    /// The Hive type of its values.
    pub hive_type: HiveType,
    /// The type as Flink stores it, such as `TIMESTAMP(3)`, without `NOT NULL`.
    pub type_text: String,
    /// Whether it is neither `NOT NULL` nor in the primary key.
    pub is_nullable: bool,
    /// The column's `COMMENT`.
    pub comment: Option<String>,
}

/// A column of a [`ConnectorTable`] that is computed when the table is read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ComputedColumn {
    /// The name, in lower case.
    pub name: String,
    /// The SQL text of an expression over the physical columns.
    pub expression: String,
    /// Its index among all the columns.
    pub index: usize,
}

/// Omits the values of the options, which can be secrets.
impl fmt::Debug for ConnectorTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ConnectorTable")
            .field("connector", &self.connector)
            .field("columns", &self.columns)
            .field("options", &self.options.keys())
            .finish_non_exhaustive()
    }
}

impl ConnectorTable {
    /// The `flink.*` table properties from which Flink's Hive catalog reads the physical columns,
    /// the keys and the options.
    pub fn to_flink_properties(&self) -> Vec<(String, String)> {
        let mut properties = Vec::new();
        let mut add =
            |key: &str, value: &str| properties.push((format!("flink.{key}"), value.into()));
        add("connector", &self.connector);
        add("comment", self.comment.as_deref().unwrap_or_default());
        for (key, value) in &self.options {
            add(key, value);
        }
        for (index, column) in self.columns.iter().enumerate() {
            let constraint = if column.is_nullable { "" } else { " NOT NULL" };
            let data_type = format!("{}{constraint}", column.type_text);
            add(&format!("schema.{index}.name"), &column.name);
            add(&format!("schema.{index}.data-type"), &data_type);
            if let Some(comment) = &column.comment {
                add(&format!("schema.{index}.comment"), comment);
            }
        }
        if !self.primary_key.is_empty() {
            let constraint_name = format!("PK_{}", self.primary_key.join("_"));
            add("schema.primary-key.name", &constraint_name);
            add("schema.primary-key.columns", &self.primary_key.join(","));
        }
        for (index, key) in self.partition_keys.iter().enumerate() {
            add(&format!("partition.keys.{index}.name"), key);
        }
        properties
    }

    /// Parses what follows the table's name.
    pub(super) fn parse(parser: &mut Parser<'_>, connector: String) -> Result<Self> {
        let mut table = Self {
            connector,
            ..Self::default()
        };
        if parser.is_at("(") {
            parser.parse_list(|parser| table.parse_element(parser))?;
        }
        table.comment = parser.parse_string_after("COMMENT")?;
        parser.reject(&["DISTRIBUTED"])?;
        if parser.consume("PARTITIONED BY") {
            table.partition_keys = parser.parse_list(Parser::parse_lowercase_name)?;
        }
        parser.expect("WITH")?;
        let options = parser.parse_properties()?;
        let options = options.iter().filter(|(key, _)| *key != "connector");
        table.options = (options.map(|(key, value)| (key.into(), value.into()))).collect();
        parser.reject(&["LIKE", "AS SELECT"])?;
        parser.expect_end()?;
        table.check_names()?;
        for column in &mut table.columns {
            column.is_nullable &= !table.primary_key.contains(&column.name);
        }
        Ok(table)
    }

    fn parse_element(&mut self, parser: &mut Parser<'_>) -> Result<()> {
        // Only windows and the trigger `partition-time` depend on it, and both are rejected.
        if parser.consume("WATERMARK FOR") {
            parser.parse_path()?;
            parser.expect("AS")?;
            return parser.parse_expression(&[]).map(drop);
        } else if consume_primary_key(parser)? {
            let columns = parser.parse_list(Parser::parse_lowercase_name)?;
            return self.set_primary_key(parser, columns);
        }
        let name = parser.parse_lowercase_name()?;
        if parser.consume("AS") {
            self.computed_columns.push(ComputedColumn {
                name,
                expression: parser.parse_expression(&["COMMENT"])?.to_owned(),
                index: self.columns.len() + self.computed_columns.len(),
            });
            return parser.parse_string_after("COMMENT").map(drop);
        }
        let (hive_type, type_text) = parse_flink_type(parser)
            .map_err(|error| error.with_note(format_args!("in column {}", quote_excerpt(&name))))?;
        let is_nullable = parser.consume_any(&["NOT NULL", "NULL"]) != Some("NOT NULL");
        parser.reject(&["METADATA", "UNIQUE"])?;
        if consume_primary_key(parser)? {
            self.set_primary_key(parser, vec![name.clone()])?;
        }
        self.columns.push(ConnectorColumn {
            name,
            hive_type,
            type_text,
            is_nullable,
            comment: parser.parse_string_after("COMMENT")?,
        });
        Ok(())
    }

    fn set_primary_key(&mut self, parser: &mut Parser<'_>, columns: Vec<String>) -> Result<()> {
        if !self.primary_key.is_empty() {
            return Err(Error::invalid_input("PRIMARY KEY is given twice"));
        }
        self.primary_key = columns;
        parser.consume("NOT ENFORCED");
        Ok(())
    }

    fn check_names(&self) -> Result<()> {
        let physical = self.columns.iter().map(|column| &column.name);
        let computed = self.computed_columns.iter().map(|column| &column.name);
        let physical_names: HashSet<_> = physical.clone().collect();
        if physical_names.is_empty() {
            return Err(Error::invalid_input("the table needs a physical column"));
        }
        check_distinct(physical.chain(computed))?;
        for (clause, keys) in [
            ("PRIMARY KEY", &self.primary_key),
            ("PARTITIONED BY", &self.partition_keys),
        ] {
            check_distinct(keys)?;
            if let Some(key) = keys.iter().find(|key| !physical_names.contains(key)) {
                let key = quote_excerpt(key);
                let message = format!("the {clause} column {key} is not a physical column");
                return Err(Error::invalid_input(message));
            }
        }
        Ok(())
    }
}

fn check_distinct<'a>(names: impl IntoIterator<Item = &'a String>) -> Result<()> {
    let mut seen = HashSet::new();
    match names.into_iter().find(|name| !seen.insert(*name)) {
        Some(name) => {
            let message = format!("the column {} is repeated", quote_excerpt(name));
            Err(Error::invalid_input(message))
        }
        None => Ok(()),
    }
}

/// `[CONSTRAINT name] PRIMARY KEY`
fn consume_primary_key(parser: &mut Parser<'_>) -> Result<bool> {
    if parser.consume("CONSTRAINT") {
        parser.parse_name()?;
        return parser.expect("PRIMARY KEY").map(|()| true);
    }
    Ok(parser.consume("PRIMARY KEY"))
}

/// Looks ahead for the option `connector` of a `CREATE TABLE`, and returns it in lower case.
pub(super) fn find_connector(mut parser: Parser<'_>) -> Result<Option<String>> {
    while !parser.is_at("WITH (") {
        if parser.advance().is_none() {
            return Ok(None);
        }
    }
    parser.advance();
    let options = parser.parse_properties()?;
    Ok(options.get("connector").map(|it| it.trim().to_lowercase()))
}
