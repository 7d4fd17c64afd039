//! Resolving the names of temporary tables in a query.

use std::hash::BuildHasher;
use std::hash::RandomState;
use std::ops::ControlFlow;
use std::sync::Arc;

use datafusion::catalog::{
    CatalogProvider, CatalogProviderList, MemoryCatalogProvider, MemoryCatalogProviderList,
    MemorySchemaProvider, SchemaProvider, TableProvider,
};
use datafusion::common::plan_err;
use datafusion::datasource::ViewTable;
use datafusion::error::{DataFusionError, Result};
use datafusion::execution::SessionState;
use datafusion::sql::sqlparser::ast::{self, Ident, ObjectName, VisitMut, VisitorMut};
use metastore::backend::quote_excerpt;
use metastore::sql::{self, ConnectorTable};

use super::catalogs::get_name_parts;
use super::hints::Hints;
use crate::connectors::open_source;
use crate::options::OptionMap;
use crate::semantics::{parse_statement, plan_statement};

/// It has a schema for each reference to a temporary table, because each can have its own hint.
const CATALOG: &str = "__temporary";

/// Rewrites each name of a temporary table. If there is any, it returns a state that resolves them.
///
/// With the same `seeds`, all references to a `datagen` table read the same rows, as in Flink.
pub(super) async fn bind_temporary_tables(
    statement: &mut ast::Statement,
    session: &sql::Session,
    hints: &mut Hints,
    seeds: &RandomState,
    state: &SessionState,
) -> Result<Option<SessionState>> {
    let mut binder = Binder {
        session,
        hints,
        references: Vec::new(),
    };
    if let ControlFlow::Break(error) = statement.visit(&mut binder) {
        return Err(error);
    } else if binder.references.is_empty() {
        return Ok(None);
    }
    let (catalogs, catalog) = (
        MemoryCatalogProviderList::new(),
        Arc::new(MemoryCatalogProvider::new()),
    );
    for name in state.catalog_list().catalog_names() {
        if let Some(existing) = state.catalog_list().catalog(&name) {
            catalogs.register_catalog(name, existing);
        }
    }
    catalogs.register_catalog(CATALOG.to_owned(), catalog.clone());
    let mut state = state.clone();
    state.register_catalog_list(Arc::new(catalogs));

    for (index, (name, table, hint)) in binder.references.into_iter().enumerate() {
        let register = |provider: Arc<dyn TableProvider>| {
            let schema = MemorySchemaProvider::new();
            schema.register_table(name.clone(), provider)?;
            catalog.register_schema(&index.to_string(), Arc::new(schema))
        };
        let open = async {
            register(Arc::new(open_source(table, hint, seeds.hash_one(&name))?))?;
            if !table.computed_columns.is_empty() {
                let query = parse_statement(&format_view(table, &build_bound_name(index, &name)))?;
                register(Arc::new(ViewTable::new(
                    plan_statement(&state, query).await?,
                    None,
                )))?;
            }
            Ok::<_, DataFusionError>(())
        };
        let context = format!("cannot read {}", quote_excerpt(&name));
        open.await.map_err(|error| error.context(context))?;
    }
    Ok(Some(state))
}

/// The query of all the columns of `table`, whose physical ones are in `source`.
fn format_view(table: &ConnectorTable, source: &ObjectName) -> String {
    let quote = |name: &str| Ident::with_quote('`', name).to_string();
    let mut items = Vec::from_iter(table.columns.iter().map(|column| quote(&column.name)));
    for column in &table.computed_columns {
        let item = format!("({}) AS {}", column.expression, quote(&column.name));
        items.insert(column.index, item);
    }
    format!("SELECT {} FROM {source}", items.join(", "))
}

fn build_bound_name(index: usize, table: &str) -> ObjectName {
    let parts = [CATALOG, &index.to_string(), table].map(|part| Ident::with_quote('`', part));
    Vec::from(parts).into()
}

/// A stored view would outlive the table.
pub(super) fn check_no_temporary_table(
    query: &ast::Statement,
    session: &sql::Session,
) -> Result<()> {
    let find_table = |name: &ObjectName| match session.find_temporary_table(&get_name_parts(name)) {
        Some(_) => ControlFlow::Break(quote_excerpt(&name.to_string())),
        None => ControlFlow::Continue(()),
    };
    match ast::visit_relations(query, find_table) {
        ControlFlow::Break(name) => plan_err!("a view cannot read the temporary table {name}"),
        ControlFlow::Continue(()) => Ok(()),
    }
}

struct Binder<'a> {
    session: &'a sql::Session,
    hints: &'a mut Hints,
    /// The name, the definition and the hint of each reference.
    references: Vec<(String, &'a ConnectorTable, OptionMap)>,
}

impl VisitorMut for Binder<'_> {
    type Break = DataFusionError;

    fn pre_visit_query(&mut self, query: &mut ast::Query) -> ControlFlow<DataFusionError> {
        let tables = query.with.iter().flat_map(|with| &with.cte_tables);
        let mut names = tables.map(|table| &table.alias.name.value);
        match names.find(|name| self.session.find_temporary_table(&[name]).is_some()) {
            Some(name) => ControlFlow::Break(DataFusionError::Plan(format!(
                "{} names both a WITH query and a temporary table",
                quote_excerpt(name)
            ))),
            None => ControlFlow::Continue(()),
        }
    }

    fn pre_visit_relation(&mut self, name: &mut ObjectName) -> ControlFlow<DataFusionError> {
        let parts = get_name_parts(name);
        if let Some(table) = self.session.find_temporary_table(&parts) {
            let table_name = parts[parts.len() - 1].to_lowercase();
            let hint = self.hints.take_options(name);
            *name = build_bound_name(self.references.len(), &table_name);
            self.references.push((table_name, table, hint));
        }
        ControlFlow::Continue(())
    }
}
