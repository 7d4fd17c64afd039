//! The filters that a listing's plan sends to a server.

use metastore_core::filter::col;
use metastore_core::listing::{KeySupport, Plan, Selection, TextOrder::*};
use metastore_core::{FileFormat, PartitionQuery, TableBuilder, TableName};

use crate::filters::KEYS;

fn bind_query(query: impl Into<PartitionQuery>) -> Selection {
    let builder = TableBuilder::new(&TableName::new("a", "b"), FileFormat::Orc);
    let table = builder.partition_keys(KEYS).build();
    query.into().bind(&table).unwrap()
}

#[test]
fn plan_pushes_down_what_the_key_supports() {
    let (region, day) = (|| col("region"), || col("day"));
    for (filter, order, has_like, expected) in [
        (
            region().between("10", "25"),
            Digits,
            false,
            Some("region > '1/~' and region <= '25'"),
        ),
        (
            region().between("1a", "2b"),
            Digits,
            false,
            Some("region > '0~' and region < '3'"),
        ),
        (region().ge("eu"), Digits, false, None),
        (
            region().like("eu%"),
            Ascii,
            false,
            Some("region > 'et~' and region < 'ev'"),
        ),
        (
            region().between("2024-01", "2024-12"),
            Unknown,
            true,
            Some("region like '2024-%'"),
        ),
        (region().ge("2024"), Unknown, true, None),
        (
            day().eq("2024-06-05"),
            Unknown,
            true,
            Some("day like '%2024-%6-%5%'"),
        ),
        (
            day().eq("2024-01-01"),
            Unknown,
            true,
            Some("day like '%2024%'"),
        ),
        (day().between("2023-12-31", "2024-01-01"), Ascii, true, None),
    ] {
        let selection = bind_query(filter.clone());
        let plan = Plan::new(
            &selection,
            &[KeySupport {
                order,
                has_like,
                ..KeySupport::default()
            }; 3],
        );
        assert_eq!(plan.name_filter.as_deref(), expected, "{filter}");
    }
}

#[test]
fn null_is_pushed_down_only_where_it_is_compared_as_text() {
    const NULL: &str = "region < '0' or (region >= '__HIVE_DEFAULT_PARTITION__' and region <= '__HIVE_DEFAULT_PARTITION__')";
    let is_null = |key| col(key).is_null();
    let either = col("region").eq("a").or(is_null("region"));
    for (filter, has_text_null, expected) in [
        (is_null("region"), true, Some(NULL)),
        (is_null("region"), false, None),
        (!is_null("region"), true, None),
        (is_null("month"), true, None),
        (
            either.and(col("region").lt("b")),
            false,
            Some("region = 'a'"),
        ),
    ] {
        let selection = bind_query(filter.clone());
        let support = KeySupport {
            has_text_null,
            ..KeySupport::default()
        };
        let call = Plan::new(&selection, &[support; 3]).filter_call;
        assert_eq!(
            call.map(|call| call.filter).as_deref(),
            expected,
            "{filter}"
        );
    }
}

#[test]
fn canonical_values_allow_exact_pushdown() {
    let support = KeySupport {
        has_canonical_values: true,
        ..KeySupport::default()
    };
    let day = || col("day");
    for (filter, expected) in [
        (col("month").eq(7), Some("month = 7")),
        (col("month").lt(7), Some("month <= 6")),
        (day().eq("2024-06-01"), Some("day = '2024-06-01'")),
        (day().gt("2024-02-28"), Some("day >= '2024-02-29'")),
        (day().lt("2024-06-01 00:00:01"), Some("day <= '2024-06-01'")),
        (day().ge("1500-01-01"), None),
        (day().gt("9999-12-31"), None),
    ] {
        let selection = bind_query(filter.clone());
        let call = Plan::new(&selection, &[support; 3]).filter_call;
        assert_eq!(
            call.map(|call| call.filter).as_deref(),
            expected,
            "{filter}"
        );
    }
}

#[test]
fn split_table_gives_disjoint_ranges_in_either_order() {
    let names = ["a", "b", "c", "d", "e"].map(|region| format!("region={region}/month=1/day=x"));
    let query = PartitionQuery::default;
    for (query, expected) in [
        (
            query(),
            [
                "region < 'c'",
                "region >= 'c' and region < 'e'",
                "region >= 'e'",
            ],
        ),
        (
            query().descending(),
            [
                "region < 'a'",
                "region >= 'a' and region < 'c'",
                "region >= 'c'",
            ],
        ),
    ] {
        let selection = bind_query(query);
        let names = selection.select(names.iter().map(String::as_str).collect());
        assert_eq!(selection.split_table(&names.into(), 3).unwrap(), expected);
    }
}
