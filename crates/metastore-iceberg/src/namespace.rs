//! Namespaces as databases.

use std::collections::HashMap;

use iceberg::{Error, ErrorKind, Namespace, NamespaceIdent, Result};
use metastore::backend::rules;
use metastore::model::PrincipalType;
use metastore::{Database, DatabaseName, Metastore};

use crate::error::convert_namespace_error;

const COMMENT: &str = "comment";
const LOCATION: &str = "location";
const OWNER: &str = "hive.metastore.database.owner";
const OWNER_TYPE: &str = "hive.metastore.database.owner-type";
const OWNER_TYPES: [(&str, PrincipalType); 3] = [
    ("USER", PrincipalType::USER),
    ("ROLE", PrincipalType::ROLE),
    ("GROUP", PrincipalType::GROUP),
];

/// `NotFound` if `namespace` has several levels, since no database can have such a name.
pub(crate) fn to_database_name(namespace: &NamespaceIdent) -> metastore::Result<DatabaseName> {
    match &namespace[..] {
        [name] => Ok(DatabaseName::new(name)),
        _ => Err(metastore::Error::not_found(
            "a namespace of a metastore has exactly one level",
        )),
    }
}

pub(crate) async fn get_database(
    store: &dyn Metastore,
    namespace: &NamespaceIdent,
) -> Result<Database> {
    let lookup = async { store.get_database(&to_database_name(namespace)?).await };
    (lookup.await).map_err(|error| convert_namespace_error(error, "read", namespace))
}

pub(crate) fn to_namespace(namespace: &NamespaceIdent, database: &Database) -> Namespace {
    let owner_type = (OWNER_TYPES.iter()).find(|(_, value)| Some(*value) == database.owner_type);
    let fields = [
        (LOCATION, database.location()),
        (COMMENT, database.description.as_deref()),
        (OWNER, database.owner_name.as_deref()),
        (
            OWNER_TYPE,
            database
                .owner_name
                .as_ref()
                .and(owner_type)
                .map(|(name, _)| *name),
        ),
    ];
    let fields = fields
        .into_iter()
        .filter_map(|(key, value)| Some((key, value?)));
    let properties = database.parameters().iter().chain(fields);
    let properties = properties.map(|(key, value)| (key.to_owned(), value.to_owned()));
    Namespace::with_properties(namespace.clone(), properties.collect())
}

pub(crate) async fn create_namespace(
    store: &dyn Metastore,
    namespace: &NamespaceIdent,
    properties: HashMap<String, String>,
    warehouse: Option<&str>,
) -> Result<Namespace> {
    let create = async {
        let name = to_database_name(namespace)
            .map_err(|error| error.with_kind(metastore::ErrorKind::InvalidInput))?;
        let mut database = Database::from(&name);
        set_properties(&mut database, properties.clone())?;
        if let Some(warehouse) = warehouse {
            rules::locate_database(&mut database, warehouse)?;
        }
        store.create_database(database).await
    };
    (create.await).map_err(|error| convert_namespace_error(error, "create", namespace))?;
    Ok(Namespace::with_properties(namespace.clone(), properties))
}

/// Replaces the properties. The location and the owner are kept unless they are given.
pub(crate) async fn update_namespace(
    store: &dyn Metastore,
    namespace: &NamespaceIdent,
    properties: HashMap<String, String>,
) -> Result<()> {
    let before = get_database(store, namespace).await?;
    let mut requested = before.clone();
    let update = async {
        set_properties(&mut requested, properties)?;
        let name = DatabaseName::from(&before);
        store.alter_database(&name, requested.clone()).await
    };
    (update.await).map_err(|error| convert_namespace_error(error, "update", namespace))?;

    // Hive 2 reports success, and ignores these two fields.
    let get_fields = |database: &Database| {
        let location = database.location().map(|uri| uri.trim_suffix('/').into());
        [
            (LOCATION, location),
            (COMMENT, database.description.clone()),
        ]
    };
    let changes = get_fields(&before).into_iter().zip(get_fields(&requested));
    for (old, new) in changes.filter(|(old, new)| old != new && new.1.is_some()) {
        if get_fields(&get_database(store, namespace).await?).contains(&old) {
            let message = format!(
                "the server cannot change the {} of the namespace {namespace}; its other \
                 properties were updated",
                new.0
            );
            return Err(Error::new(ErrorKind::FeatureUnsupported, message));
        }
    }
    Ok(())
}

fn set_properties(
    database: &mut Database,
    mut properties: HashMap<String, String>,
) -> metastore::Result<()> {
    let invalid = |message: String| Err(metastore::Error::invalid_input(message));
    database.description = properties.remove(COMMENT).map(Into::into);
    if let Some(location) = properties.remove(LOCATION) {
        database.location_uri = Some(location.into());
    }
    match (properties.remove(OWNER), properties.remove(OWNER_TYPE)) {
        (None, None) => {}
        (None, Some(_)) => return invalid(format!("{OWNER_TYPE} requires {OWNER}")),
        (Some(owner), type_name) => {
            let type_name = type_name.as_deref().unwrap_or("USER");
            let mut types = OWNER_TYPES.iter();
            let Some((_, owner_type)) =
                types.find(|(name, _)| name.eq_ignore_ascii_case(type_name))
            else {
                return invalid(format!("{OWNER_TYPE} must be USER, ROLE or GROUP"));
            };
            (database.owner_name, database.owner_type) = (Some(owner.into()), Some(*owner_type));
        }
    }
    database.parameters = Some(properties.into_iter().collect());
    Ok(())
}
