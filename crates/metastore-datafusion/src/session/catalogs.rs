//! Keeping DataFusion's catalogs and settings equal to those of a `metastore::sql::Session`.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use datafusion::catalog::MemoryCatalogProviderList;
use datafusion::catalog::information_schema::INFORMATION_SCHEMA;
use datafusion::error::Result;
use datafusion::execution::{FunctionRegistry, SessionState};
use datafusion::prelude::SessionContext;
use datafusion::sql::sqlparser::ast::{self, Ident, ObjectName, visit_relations_mut};
use metastore::DatabaseName;
use metastore::lakehouse::Lakehouse;
use metastore::sql::{self, SessionCatalog};

use super::settings::apply_settings;
use crate::catalog::MetastoreCatalog;
use crate::register::open_lakehouse;
use crate::types::to_datafusion_error;

/// The catalogs that a session has registered in DataFusion.
#[derive(Debug, Default)]
pub(super) struct RegisteredCatalogs(HashMap<String, Lakehouse>);

impl RegisteredCatalogs {
    /// Registers the catalogs that `session` has gained, and removes those that it has dropped.
    pub(super) fn update(
        &mut self,
        session: &sql::Session,
        context: &SessionContext,
    ) -> Result<()> {
        self.0.retain(|name, lake| {
            let is_same = |catalog: &SessionCatalog| {
                catalog.name() == name && Arc::ptr_eq(catalog.store(), lake.store())
            };
            let is_retained = session.catalogs().iter().any(is_same);
            if !is_retained
                && let Some(list) = context
                    .state()
                    .catalog_list()
                    .downcast_ref::<MemoryCatalogProviderList>()
            {
                list.catalogs.remove(name);
            }
            is_retained
        });
        for catalog in session.catalogs() {
            if !self.0.contains_key(catalog.name()) {
                let lake = open_lakehouse(catalog.store().clone(), catalog.config())
                    .map_err(to_datafusion_error)?;
                MetastoreCatalog::new(lake.clone()).register(context, catalog.name());
                self.0.insert(catalog.name().to_owned(), lake);
            }
        }
        Ok(())
    }

    /// The lakehouse of one of the catalogs that [`update`](Self::update) last saw.
    pub(super) fn get_lakehouse(&self, catalog: &SessionCatalog) -> &Lakehouse {
        &self.0[catalog.name()]
    }

    /// Whether `parts` name a table of a catalog that the user has registered in DataFusion.
    pub(super) fn is_foreign(&self, parts: &[&str], state: &SessionState) -> bool {
        let [catalog, _, _] = parts else {
            return false;
        };
        let catalog = catalog.to_lowercase();
        !self.0.contains_key(&catalog) && state.catalog_list().catalog(&catalog).is_some()
    }

    /// Rewrites each name that is in one of a server's own catalogs, so that a query and DDL resolve
    /// it to the same table.
    pub(super) fn qualify_names(
        &self,
        statement: &mut ast::Statement,
        session: &sql::Session,
        state: &SessionState,
    ) {
        let qualify = |name: &mut ObjectName| {
            let parts = get_name_parts(name);
            if let [.., database, _] = parts[..]
                && !database.eq_ignore_ascii_case(INFORMATION_SCHEMA)
                && !self.is_foreign(&parts, state)
                && let Ok((catalog, table)) = session.resolve_table(&parts)
                && table.catalog().is_some()
            {
                let schema = format_schema_name(table.database_name());
                let parts = [catalog.name(), &schema, table.table()];
                *name = Vec::from(parts.map(|part| Ident::with_quote('`', part))).into();
            }
            ControlFlow::<()>::Continue(())
        };
        _ = visit_relations_mut(statement, qualify);
    }
}

pub(super) fn get_name_parts(name: &ObjectName) -> Vec<&str> {
    let identifiers = name.0.iter().filter_map(|part| part.as_ident());
    identifiers
        .map(|identifier| identifier.value.as_str())
        .collect()
}

/// DataFusion's names have three parts, so a schema's name includes the server's catalog.
fn format_schema_name(name: &DatabaseName) -> String {
    match name.catalog() {
        Some(catalog) => format!("{catalog}.{}", name.database()),
        None => name.database().to_owned(),
    }
}

/// The state for one statement, with the current database and the settings of `SET`.
pub(super) fn build_state(
    session: &sql::Session,
    context: &SessionContext,
) -> Result<SessionState> {
    let mut state = context.state();
    let options = state.config_mut().options_mut();
    apply_settings(session.settings(), options)?;
    if let Some((catalog, database)) = session.current_catalog().zip(session.current_database()) {
        options.catalog.default_catalog = catalog.name().to_owned();
        options.catalog.default_schema = format_schema_name(database);
    }
    // The execution properties, and functions such as `current_timestamp`, copy the options.
    state.mark_start_execution();
    let functions = state.scalar_functions().iter();
    // A function that ours replaces can remain under an alias.
    let functions =
        functions.filter_map(|(name, function)| (name == function.name()).then_some(function));
    let updated = functions
        .filter_map(|function| function.inner().with_updated_config(state.config_options()));
    for function in updated.collect::<Vec<_>>() {
        state.register_udf(Arc::new(function))?;
    }
    Ok(state)
}
