//! Hudi's schema-on-read, which matches a file's columns by id. We match them by name.

use std::collections::HashMap;

use metastore::{Error, Result};
use serde_json::Value;

use super::directory::TableDirectory;

const HISTORY_DIRECTORY: &str = ".hoodie/.schema";

/// The path of the file that has every version of the schema, if the table uses schema-on-read.
pub(super) async fn find_history(directory: &TableDirectory) -> Result<Option<String>> {
    let files = directory.list_files(HISTORY_DIRECTORY).await?;
    let names = files.into_iter().map(|file| file.path);
    let latest = names.filter(|name| name.ends_with(".schemacommit")).max();
    Ok(latest.map(|name| format!("{HISTORY_DIRECTORY}/{name}")))
}

/// Rejects a table in which a name has had two ids, or an id two names.
pub(super) async fn check_names_are_stable(directory: &TableDirectory) -> Result<()> {
    let Some(path) = find_history(directory).await? else {
        return Ok(());
    };
    let history: Value = serde_json::from_slice(&directory.read_file(&path).await?)
        .map_err(|error| Error::invalid_input(format!("invalid schema history {path}: {error}")))?;
    let mut columns = Vec::new();
    for schema in history["schemas"].as_array().into_iter().flatten() {
        collect_columns(schema, "", &mut columns);
    }
    let (mut ids, mut names) = (HashMap::new(), HashMap::new());
    for (name, id) in &columns {
        if *ids.entry(name).or_insert(id) != id || *names.entry(id).or_insert(name) != name {
            return Err(Error::unsupported(format!(
                "the column {:?} was renamed, or dropped and added again (hoodie.schema.on.read.enable)",
                names.get(id).unwrap_or(&name).trim_start_matches('.')
            )));
        }
    }
    Ok(())
}

/// Adds the path and id of each field in `data_type`, at any depth.
fn collect_columns(data_type: &Value, prefix: &str, columns: &mut Vec<(String, Option<i64>)>) {
    for field in data_type["fields"].as_array().into_iter().flatten() {
        let name = field["name"].as_str().unwrap_or_default();
        let path = format!("{prefix}.{}", name.to_lowercase());
        collect_columns(&field["type"], &path, columns);
        columns.push((path, field["id"].as_i64()));
    }
    for inner in ["element", "value"]
        .iter()
        .filter_map(|key| data_type.get(key))
    {
        collect_columns(inner, prefix, columns);
    }
}
