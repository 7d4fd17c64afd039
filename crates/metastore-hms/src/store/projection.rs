//! Hive 4's `get_partitions_with_specs`, which returns only the requested fields.

use metastore_core::PartitionFields;
use metastore_thrift::model::{
    GetPartitionsFilterSpec, GetPartitionsRequest, GetPartitionsResponse, GetProjectionsSpec,
    Partition, PartitionFilterMode, Table,
};
use metastore_thrift::{StringList, Text, calls};

use super::scope::Scope;

const FIELD_PATHS: [(PartitionFields, &[&str]); 5] = [
    (PartitionFields::VALUES, &["values"]),
    (PartitionFields::LOCATION, &["sd.location"]),
    (
        PartitionFields::FORMAT,
        &[
            "sd.inputFormat",
            "sd.outputFormat",
            "sd.serdeInfo.serializationLib",
            "sd.serdeInfo.parameters",
        ],
    ),
    (PartitionFields::PARAMETERS, &["parameters"]),
    (PartitionFields::COLUMNS, &["sd.cols"]),
];

/// `filters` has names or one filter, as `mode` says. If it is empty, every partition is selected.
pub(super) fn build_call(
    scope: &Scope,
    table: &Table,
    mode: PartitionFilterMode,
    filters: StringList,
    fields: PartitionFields,
) -> calls::GetPartitionsWithSpecs {
    let selected = FIELD_PATHS
        .iter()
        .filter(|(field, _)| fields.contains(*field));
    let request = GetPartitionsRequest {
        cat_name: scope.cat_field(),
        db_name: Some(scope.db_field()),
        tbl_name: table.table_name.clone(),
        projection_spec: Some(GetProjectionsSpec {
            field_list: Some(selected.flat_map(|(_, paths)| *paths).collect()),
            ..Default::default()
        }),
        filter_spec: Some(GetPartitionsFilterSpec {
            filter_mode: (!filters.is_empty()).then_some(mode),
            filters: Some(filters),
            ..Default::default()
        }),
        ..Default::default()
    };
    calls::GetPartitionsWithSpecs {
        request: Some(request),
    }
}

/// The response groups partitions by descriptor, and gives locations relative to the group's.
pub(super) fn expand_response(table: &Table, response: GetPartitionsResponse) -> Vec<Partition> {
    let mut partitions = Vec::new();
    for spec in response.partition_spec.into_iter().flatten() {
        partitions.extend(
            spec.partition_list
                .and_then(|list| list.partitions)
                .into_iter()
                .flatten(),
        );
        let Some(group) = spec.shared_sd_partition_spec else {
            continue;
        };
        let (root, descriptor) = (
            spec.root_path.unwrap_or_default(),
            group.sd.unwrap_or_default(),
        );
        partitions.extend(group.partitions.into_iter().flatten().map(|member| {
            let mut partition = Partition {
                values: member.values,
                parameters: member.parameters,
                ..Default::default()
            };
            partition.sd_mut().clone_from(&descriptor);
            partition.sd_mut().location = member
                .relative_path
                .map(|path| Text::from([root.as_str(), &path].concat()));
            partition
        }));
    }
    for partition in &mut partitions {
        partition.db_name.clone_from(&table.db_name);
        partition.table_name.clone_from(&table.table_name);
    }
    partitions
}
