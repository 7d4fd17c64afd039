//! `SHOW` and `DESCRIBE`. Their rows have `***` in place of secrets.

use std::collections::BTreeMap;

use metastore_core::backend::quote_excerpt;
use metastore_core::redact::{redact_property, redact_text};
use metastore_core::{Error, Metastore, MetastoreExt, NamePattern, Result, TableExt, TableQuery};
use metastore_lakehouse::Resolved;
use metastore_thrift::model::{StorageDescriptor, Table};
use metastore_thrift::{StringList, StringMap};

use super::catalogs::{BUILTIN_NAMES, Catalogs, SessionCatalog};
use super::connector_table::ConnectorTable;
use super::format::{DdlOptions, format_database, format_table};
use super::format_constraints::{format_constraint, list_constraints};
use super::parser::Parser;
use super::partitions::{Spec, get_partitioned_table};

const SUBJECTS: [&str; 14] = [
    "CATALOGS",
    "COLUMNS",
    "CREATE DATABASE",
    "CREATE SCHEMA",
    "CREATE TABLE",
    "CREATE VIEW",
    "CURRENT CATALOG",
    "CURRENT DATABASE",
    "DATABASES",
    "PARTITIONS",
    "SCHEMAS",
    "TABLES",
    "TBLPROPERTIES",
    "VIEWS",
];
const DESCRIBE_COLUMNS: [&str; 4] = ["col_name", "data_type", "comment", "key"];

/// A result whose values are all text. A statement without a result has no columns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rows {
    /// The names of the columns.
    pub columns: Vec<&'static str>,
    /// One value for each column; `None` is NULL.
    pub rows: Vec<Vec<Option<String>>>,
}

impl Rows {
    /// The one column of `SHOW CREATE`, whose value is a statement of several lines.
    pub const STATEMENT_COLUMN: &str = "create_statement";

    fn new(columns: &[&'static str]) -> Self {
        Self {
            columns: columns.to_vec(),
            rows: Vec::new(),
        }
    }

    fn from_values(column: &'static str, values: impl IntoIterator<Item = impl ToString>) -> Self {
        let rows = values.into_iter().map(|it| vec![Some(it.to_string())]);
        Self {
            columns: vec![column],
            rows: rows.collect(),
        }
    }

    /// Adds a row, with NULL in the columns that follow `values`.
    fn push(&mut self, values: &[Option<&str>]) {
        let mut row = Vec::from_iter(values.iter().map(|value| value.map(str::to_owned)));
        row.resize(self.columns.len(), None);
        self.rows.push(row);
    }

    /// Adds a row of a label and a value, if there is a value.
    fn push_detail(&mut self, label: &str, value: Option<&str>) {
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            self.push(&[Some(label), Some(&redact_text(value))]);
        }
    }

    fn push_properties<'a>(&mut self, pairs: impl IntoIterator<Item = (&'a str, &'a str)>) {
        for (key, value) in BTreeMap::from_iter(pairs) {
            // LAS's key for the secret is not recognizable by its words.
            let value = if key.ends_with(".sk") { "***" } else { value };
            self.push(&[Some(key), Some(&redact_property(key, value))]);
        }
    }

    fn push_section(&mut self, title: &str, properties: &StringMap) {
        if !properties.is_empty() {
            self.push(&[Some(title)]);
            self.push_properties(properties);
        }
    }
}

/// The setting `key`, or all if that is empty.
pub(super) fn list_settings(settings: &BTreeMap<String, String>, key: &str) -> Rows {
    let mut rows = Rows::new(&["key", "value"]);
    let pairs = settings.iter().map(|(key, value)| (&**key, &**value));
    rows.push_properties(pairs.filter(|pair| key.is_empty() || pair.0 == key));
    rows
}

pub(super) async fn show(catalogs: &Catalogs, parser: &mut Parser<'_>) -> Result<Rows> {
    let subject = parser.expect_any(&SUBJECTS)?;
    let has_parent = parser.consume_any(&["FROM", "IN"]).is_some();
    let rows = match subject {
        "CATALOGS" => {
            let pattern = parser.parse_pattern()?;
            let names = catalogs.entries.iter().map(SessionCatalog::name);
            Rows::from_values("catalog", names.filter(|name| pattern.matches(name)))
        }
        "CURRENT CATALOG" if catalogs.current.is_none() => {
            Rows::from_values("catalog", [BUILTIN_NAMES[0]])
        }
        "CURRENT DATABASE" if catalogs.current.is_none() => {
            Rows::from_values("database", [BUILTIN_NAMES[1]])
        }
        "CURRENT CATALOG" => Rows::from_values("catalog", [catalogs.get_current()?.0.name()]),
        "CURRENT DATABASE" => Rows::from_values("database", [catalogs.get_current()?.1]),
        "DATABASES" | "SCHEMAS" => {
            let name = has_parent.then(|| parser.parse_name()).transpose()?;
            let (catalog, server_catalog) = catalogs.resolve_catalog(name.as_deref())?;
            let (store, pattern) = (catalog.store(), parser.parse_pattern()?);
            let names = store.list_databases_opts(server_catalog.as_deref(), &pattern);
            Rows::from_values("database", names.await?)
        }
        "TABLES" | "VIEWS" => {
            let path = has_parent.then(|| parser.parse_path()).transpose()?;
            let (path, pattern) = (path.unwrap_or_default(), parser.parse_pattern()?);
            list_tables(catalogs, &path, pattern, subject == "VIEWS").await?
        }
        "CREATE DATABASE" | "CREATE SCHEMA" => {
            let (store, name) = catalogs.parse_database(parser)?;
            let ddl = format_database(&store.get_database(&name).await?, DdlOptions::default());
            Rows::from_values(Rows::STATEMENT_COLUMN, [ddl])
        }
        "PARTITIONS" => {
            let (store, name) = catalogs.parse_table(parser)?;
            let spec = parse_optional_spec(parser)?.unwrap_or_default();
            let limit = parser.consume("LIMIT").then(|| parser.parse_count());
            let limit = limit.transpose()?.map(|count| count as usize);
            parser.expect_end()?;
            let table = get_partitioned_table(&*store, &name).await?;
            let query = spec.to_query(&table).limit(limit);
            Rows::from_values(
                "partition",
                store.list_partition_names(&table, query).await?,
            )
        }
        _ => {
            let mut path = parser.parse_path()?;
            if parser.consume_any(&["FROM", "IN"]).is_some() {
                path.splice(..0, parser.parse_path()?);
            }
            let (catalog, name) = catalogs.resolve_table(&path)?;
            let table = catalog.store().get_table(&name).await?;
            match subject {
                "COLUMNS" | "TBLPROPERTIES" => show_table(subject, table, parser)?,
                _ => show_create_table(&**catalog.store(), &table).await?,
            }
        }
    };
    parser.expect_end()?;
    Ok(rows)
}

/// The stored tables of a database, followed by its temporary ones.
async fn list_tables(
    catalogs: &Catalogs,
    path: &[String],
    pattern: NamePattern,
    only_views: bool,
) -> Result<Rows> {
    let key = catalogs.resolve_temporary_database(path)?;
    let temporary = catalogs.temporary_tables.keys();
    let temporary = temporary
        .filter(|(database, name)| !only_views && *database == key && pattern.matches(name));
    let temporary = Vec::from_iter(temporary.map(|(_, name)| name.as_str()));
    let mut stored = StringList::new();
    if !catalogs.is_builtin_database(path) || catalogs.entries.is_empty() && temporary.is_empty() {
        let (catalog, database) = catalogs.resolve_database(path)?;
        let mut query = TableQuery::from(pattern);
        query.table_type = only_views.then(|| Table::VIEW.into());
        stored = catalog.store().list_tables_opts(&database, &query).await?;
    }
    let names = stored
        .iter()
        .filter(|name| !temporary.contains(name))
        .chain(temporary.iter().copied());
    Ok(Rows::from_values(
        if only_views { "view" } else { "table" },
        names,
    ))
}

/// A row for the table, and one for each constraint.
async fn show_create_table(store: &dyn Metastore, table: &Table) -> Result<Rows> {
    let mut statements = vec![format_table(table, DdlOptions::default())?];
    for constraint in list_constraints(store, table).await? {
        statements.push(format_constraint(table, &constraint)?);
    }
    Ok(Rows::from_values(Rows::STATEMENT_COLUMN, statements))
}

fn show_table(subject: &str, table: Table, parser: &mut Parser<'_>) -> Result<Rows> {
    if subject == "COLUMNS" {
        let (resolved, pattern) = (Resolved::from(table), parser.parse_pattern()?);
        let names = resolved.schema()?.fields.iter().map(|field| &field.name);
        return Ok(Rows::from_values(
            "column",
            names.filter(|name| pattern.matches(name)),
        ));
    }
    let mut rows = Rows::new(&["key", "value"]);
    if !parser.is_at("(") {
        rows.push_properties(table.parameters());
        return Ok(rows);
    }
    for key in parser.parse_list(Parser::parse_property_key)? {
        let value = table.parameters().get(&key).ok_or_else(|| {
            let (name, key) = (table.full_name(), quote_excerpt(&key));
            Error::not_found(format!("{name} has no property {key}"))
        })?;
        rows.push_properties([(&*key, value)]);
    }
    Ok(rows)
}

fn parse_optional_spec(parser: &mut Parser<'_>) -> Result<Option<Spec>> {
    let has_spec = parser.is_at("PARTITION");
    has_spec.then(|| Spec::parse(parser)).transpose()
}

pub(super) async fn describe(catalogs: &Catalogs, parser: &mut Parser<'_>) -> Result<Rows> {
    if parser.consume_any(&["DATABASE", "SCHEMA"]).is_some() {
        return describe_database(catalogs, parser).await;
    }
    parser.reject(&["FUNCTION", "QUERY SELECT", "SELECT"])?;
    parser.consume("TABLE");
    let is_detailed = parser.consume_any(&["EXTENDED", "FORMATTED"]).is_some();
    let mut lookahead = parser.clone();
    if let Some(table) = catalogs.find_temporary_table(&lookahead.parse_path()?) {
        return lookahead
            .expect_end()
            .map(|()| describe_temporary_table(table));
    }
    let (store, name) = catalogs.parse_table(parser)?;
    let spec = parse_optional_spec(parser)?;
    parser.expect_end()?;
    let resolved = Resolved::from(store.get_table(&name).await?);
    let (table, schema) = (resolved.table(), resolved.schema()?);
    let partition = match spec {
        Some(spec) => Some(spec.get_partition(&*store, table).await?),
        None => None,
    };

    let mut rows = Rows::new(&DESCRIBE_COLUMNS);
    for field in &schema.fields {
        let key = schema
            .partition_keys
            .contains(&field.name)
            .then_some("partition");
        rows.push(&[
            Some(&field.name),
            Some(&field.data_type),
            field.comment.as_deref(),
            key,
        ]);
    }
    if !is_detailed {
        return Ok(rows);
    }
    rows.push(&[Some("# Details")]);
    rows.push_detail("Name", Some(&name.to_string()));
    rows.push_detail("Type", table.table_type.as_deref());
    rows.push_detail("Owner", table.owner.as_deref());
    rows.push_detail("Query", resolved.view_sql());
    let (sd, location, properties) = match &partition {
        Some(it) => (&it.sd, it.location(), it.parameters()),
        None => (&table.sd, resolved.location(), table.parameters()),
    };
    rows.push_detail("Location", location);
    if let Some(sd) = sd.as_ref().filter(|_| !table.is_view()) {
        describe_storage(&mut rows, sd);
    }
    rows.push_section("# Properties", properties);
    Ok(rows)
}

fn describe_temporary_table(table: &ConnectorTable) -> Rows {
    let mut rows = Rows::new(&DESCRIBE_COLUMNS);
    for column in &table.columns {
        let data_type = column.hive_type.to_string();
        rows.push(&[
            Some(&column.name),
            Some(&data_type),
            column.comment.as_deref(),
        ]);
    }
    for column in &table.computed_columns {
        rows.push(&[
            Some(&column.name),
            Some(&format!("AS {}", column.expression)),
        ]);
        rows.rows[column.index..].rotate_right(1);
    }
    rows
}

fn describe_storage(rows: &mut Rows, sd: &StorageDescriptor) {
    rows.push_detail("Input format", sd.input_format.as_deref());
    rows.push_detail("Output format", sd.output_format.as_deref());
    if let Some(count @ 1..) = sd.num_buckets {
        let columns = Vec::from_iter(sd.bucket_cols.iter().flatten()).join(", ");
        rows.push_detail("Buckets", Some(&format!("{count} by ({columns})")));
    }
    if let Some(serde) = &sd.serde_info {
        rows.push_detail("SerDe", serde.serialization_lib.as_deref());
        rows.push_section("# SerDe properties", serde.parameters());
    }
}

async fn describe_database(catalogs: &Catalogs, parser: &mut Parser<'_>) -> Result<Rows> {
    let is_detailed = parser.consume("EXTENDED");
    let (store, name) = catalogs.parse_database(parser)?;
    parser.expect_end()?;
    let database = store.get_database(&name).await?;
    let mut rows = Rows::new(&["key", "value"]);
    rows.push_detail("Name", Some(&name.to_string()));
    rows.push_detail("Comment", database.description.as_deref());
    rows.push_detail("Location", database.location());
    rows.push_detail("Managed location", database.managed_location_uri.as_deref());
    rows.push_detail("Owner", database.owner_name.as_deref());
    if is_detailed {
        rows.push_section("# Properties", database.parameters());
    }
    Ok(rows)
}
