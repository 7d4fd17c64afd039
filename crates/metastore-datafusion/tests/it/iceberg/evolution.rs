//! Types, and files that were written before a change of the schema.

use std::sync::Arc;

use arrow_array_58::{FixedSizeBinaryArray, Int32Array, StructArray, Time64MicrosecondArray};
use iceberg::TableUpdate;
use iceberg::arrow::schema_to_arrow_schema;
use iceberg::spec::{FormatVersion, Transform, UnboundPartitionSpec};
use serde_json::json;

use super::lake::{Lake, build_longs, build_strings, build_struct_type};

#[tokio::test]
async fn columns_match_by_id_under_the_current_schema() {
    let (mut lake, string) = (Lake::start().await, json!("string"));
    lake.create(
        "t",
        &[(1, "a", string.clone()), (2, "b", string.clone())],
        None,
    )
    .await;
    lake.assert_rows("SELECT count(*) FROM t", &["0"]).await;
    lake.append("t", vec![build_strings(&["a1"]), build_strings(&["b1"])])
        .await;

    lake.set_schema(
        "t",
        &build_struct_type(&[(2, "b", string.clone()), (1, "Renamed", string.clone())]),
    )
    .await;
    lake.assert_rows("SELECT * FROM t WHERE renamed = 'a1'", &["b1|a1"])
        .await;

    let mut record = build_struct_type(&[(3, "a", string.clone()), (4, "b", string)]);
    record["fields"][1]["initial-default"] = json!("default");
    let upgrade = TableUpdate::UpgradeFormatVersion {
        format_version: FormatVersion::V3,
    };
    lake.commit("t", &[upgrade]).await;
    lake.set_schema("t", &record).await;
    lake.assert_rows("SELECT * FROM t", &["NULL|default"]).await;
    lake.assert_rows(
        "SELECT count(*) FROM t WHERE a IS NULL AND b = 'default'",
        &["1"],
    )
    .await;
}

#[tokio::test]
async fn promoted_column_loses_no_row() {
    let mut lake = Lake::start().await;
    lake.create("t", &[(1, "n", json!("int"))], None).await;
    lake.append("t", vec![Arc::new(Int32Array::from(vec![1, 2]))])
        .await;
    lake.set_schema("t", &build_struct_type(&[(1, "n", json!("long"))]))
        .await;
    lake.append("t", vec![build_longs([5_000_000_000])]).await;
    for has_old_schema in [true, false] {
        lake.assert_rows("SELECT n FROM t WHERE n > 1", &["2", "5000000000"])
            .await;
        lake.assert_rows("SELECT n FROM t WHERE n < 4000000000", &["1", "2"])
            .await;
        if has_old_schema {
            lake.commit(
                "t",
                &[TableUpdate::RemoveSchemas {
                    schema_ids: vec![0],
                }],
            )
            .await;
        }
    }
}

#[tokio::test]
async fn partition_column_can_be_dropped() {
    let mut lake = Lake::start().await;
    let spec = UnboundPartitionSpec::builder().add_partition_field(2, "part", Transform::Identity);
    let columns = [(1, "n", json!("long")), (2, "part", json!("string"))];
    lake.create("t", &columns, Some(spec.unwrap().build()))
        .await;
    lake.append("t", vec![build_longs([1, 2]), build_strings(&["x", "y"])])
        .await;
    let spec = UnboundPartitionSpec::builder().build();
    lake.commit(
        "t",
        &[
            TableUpdate::AddSpec { spec },
            TableUpdate::SetDefaultSpec { spec_id: -1 },
        ],
    )
    .await;
    lake.append("t", vec![build_longs([3, 4]), build_strings(&["x", "y"])])
        .await;
    lake.assert_rows("SELECT n FROM t WHERE part = 'x'", &["1", "3"])
        .await;
    lake.set_schema("t", &build_struct_type(&columns[..1]))
        .await;
    lake.assert_rows("SELECT * FROM t WHERE n > 1", &["2", "3", "4"])
        .await;
}

#[tokio::test]
async fn struct_fields_match_by_id() {
    let (mut lake, long) = (Lake::start().await, json!("long"));
    let record = build_struct_type(&[(2, "x", long.clone()), (3, "y", long.clone())]);
    lake.create("t", &[(1, "s", record)], None).await;
    let schema = schema_to_arrow_schema(lake.load("t").await.metadata().current_schema()).unwrap();
    let empty = arrow_array_58::new_empty_array(schema.field(0).data_type());
    let fields = StructArray::from(empty.to_data()).fields().clone();
    lake.append(
        "t",
        vec![Arc::new(StructArray::new(
            fields,
            vec![build_longs([1]), build_longs([2])],
            None,
        ))],
    )
    .await;

    let record = build_struct_type(&[
        (3, "x", long.clone()),
        (4, "z", long.clone()),
        (2, "y", long),
    ]);
    lake.set_schema("t", &build_struct_type(&[(1, "s", record)]))
        .await;
    lake.assert_rows("SELECT s, s.y FROM t", &["{2, null, 1}|1"])
        .await;
}

#[tokio::test]
async fn types_that_hive_lacks_are_converted() {
    let mut lake = Lake::start().await;
    let types = ["uuid", "time", "fixed[2]"];
    let columns = Vec::from_iter(
        (1..)
            .zip(["u", "t", "f"])
            .zip(types)
            .map(|((id, name), data_type)| (id, name, json!(data_type))),
    );
    lake.create("t", &columns, None).await;
    let build_fixed =
        |bytes: &[u8]| Arc::new(FixedSizeBinaryArray::try_from_iter([bytes].into_iter()).unwrap());
    let time = Arc::new(Time64MicrosecondArray::from(vec![3_723_000_004]));
    lake.append(
        "t",
        vec![build_fixed(&[0xab; 16]), time, build_fixed(b"hi")],
    )
    .await;
    let uuid = "abababab-abab-abab-abab-abababababab";
    let query = format!("SELECT * FROM t WHERE u = '{uuid}' AND t > '01'");
    lake.assert_rows(&query, &[&format!("{uuid}|01:02:03.000004|hi")])
        .await;
}
