use metastore_core::filter::{BoundFilter, Filter, col};
use metastore_core::partition_name::{self, DEFAULT_PARTITION as NULL};

use crate::support::assert_error;

pub(crate) const KEYS: [(&str, &str); 3] =
    [("region", "string"), ("month", "int"), ("day", "date")];

fn bind_filter(filter: Filter) -> BoundFilter {
    filter.bind(KEYS).unwrap()
}

/// Checks which values of a key `k` the filter selects, both as values and as names.
#[track_caller]
fn assert_selects(hive_type: &str, filter: Filter, selected: &[&str], others: &[&str]) {
    let bound = filter.bind([("K", hive_type)]).unwrap();
    for (values, expected) in [(selected, true), (others, false)] {
        for value in values {
            let name = partition_name::format(["k"], [value]);
            assert_eq!(bound.matches_values([value]), expected, "{value}");
            assert_eq!(bound.matches_name(&name), expected, "{name}");
        }
    }
}

#[test]
fn values_compare_as_their_type() {
    let k = || col("k");
    assert_selects(
        "int",
        k().ge(9),
        &["9", "10", "009", "9.5", " 9"],
        &["8", "-10", "x", "8.9", "3000000000"],
    );
    assert_selects("bigint", k().eq("07"), &["7", "+7"], &["70"]);
    assert_selects("int", k().between(-1.5, 1.5), &["-1", "1"], &["-2", "2"]);
    assert_selects("int", k().is_in([3, 1, 3]), &["01", "3"], &["2"]);
    assert_selects("string", k().ge("9"), &["9", "a", "é"], &["10", "09"]);
    assert_selects(
        "varchar(9)",
        k().eq("a/b:c"),
        &["a/b:c"],
        &["A/b:c", "a%2Fb%3Ac"],
    );
    assert_selects(
        "decimal(9,2)",
        k().eq(0.1),
        &["0.10", ".1", "1E-1"],
        &["0.11", "."],
    );
    assert_selects(
        "decimal(9,2)",
        k().lt(-1.25),
        &["-1.3", "-2"],
        &["-1.25", "-1.2", "1.3"],
    );
    let (big, bigger) = ("9".repeat(37) + "8", "9".repeat(38));
    assert_selects(
        "decimal(38,0)",
        k().gt(&big),
        &[&bigger],
        &[&big, "1e38", "1e99999"],
    );
    assert_selects(
        "float",
        k().le(0.1f32),
        &["0.1", "-Infinity"],
        &["0.2", "NaN"],
    );
    assert_selects(
        "boolean",
        k().eq(true),
        &["true", "TRUE", "1"],
        &["false", "2"],
    );
    assert_selects("double", k().gt(1e300), &["NaN", "inf"], &["1e300"]);
    assert_selects("char(5)", k().eq("ab"), &["ab", "ab   "], &[" ab", "abc"]);
    assert_selects(
        "char(5)",
        k().ne("ab "),
        &["abc", "     "],
        &["ab", "ab   "],
    );
    assert_selects("varchar(5)", k().eq("ab"), &["ab"], &["ab   "]);
    assert_selects(
        "decimal(9,2)",
        k().eq(1.01),
        &["1.005", "1.014"],
        &["1.004"],
    );
    assert_selects(
        "date",
        k().eq("2024-06-01"),
        &["2024-6", "2024-06-01 10:00"],
        &["2024"],
    );
    let not_dates = ["2023-02-29", "2024-13-01", "20241001", "2024-10-01-1"];
    assert_selects(
        "date",
        k().gt("2020-9-30"),
        &["2020-10-01", "2024-02-29"],
        &not_dates,
    );
    let noon = ["2024-06-01 12:00:00", "2024-06-01 12:00:00.0"];
    let not_noon = ["2024-06-01", "2024-06-01 12:00:00.000000001"];
    assert_selects("timestamp", k().eq("2024-06-01T12:00"), &noon, &not_noon);
}

#[test]
fn like_uses_sql_wildcards() {
    let like = |pattern| col("k").like(pattern);
    assert_selects("string", like("a_c%"), &["abc", "a数cde"], &["ac", "Abc"]);
    assert_selects(
        "string",
        like(r"a\_.*\%\\"),
        &[r"a_.*%\"],
        &[r"ab.*%\", r"a_x%\"],
    );
    assert_selects(
        "date",
        like("2024-06%"),
        &["2024-06-01"],
        &["2024-07-01", NULL],
    );
}

#[test]
fn null_is_neither_equal_nor_unequal() {
    let k = || col("k");
    for filter in [
        k().ne(1),
        !k().eq(1),
        !k().is_in([1]),
        k().is_not_null().and(k().gt(1)),
    ] {
        assert_selects("int", filter, &["2"], &["1", NULL, "", "junk"]);
    }
    assert_selects(
        "int",
        k().is_null().or(k().eq(1)),
        &[NULL, "junk", "1"],
        &["2"],
    );
    assert_selects(
        "int",
        !k().eq(1).and(k().is_not_null()),
        &[NULL, "2"],
        &["1"],
    );
    assert_selects("string", k().gt("A").or(k().like("%")), &["b"], &[NULL]);
    assert_selects("string", k().eq(NULL), &[NULL], &["a"]);
    assert_selects("string", k().ne(NULL), &["a"], &[NULL]);
    assert_selects("string", k().is_in(["a", NULL]), &["a", NULL], &["b"]);
    assert_selects("string", Filter::default(), &["a", NULL], &[]);
    assert_selects("string", k().is_in([""; 0]), &[], &["a", NULL]);
}

#[test]
fn bind_errors_name_the_column_and_value() {
    assert_error(
        col("city").eq("x").bind(KEYS),
        &["\"city\"", "\"region\", \"month\""],
    );
    assert_error(col("a").is_null().bind([("", ""); 0]), &["not partitioned"]);
    assert_error(
        col("month").eq("May").bind(KEYS),
        &["\"May\"", "\"month\"", "int"],
    );
    assert_error(col("day").eq("2024-06").bind(KEYS), &["yyyy-mm-dd"]);
    assert_error(col("month").lt(f64::NAN).bind(KEYS), &["NaN"]);
    assert_error(col("region").is_in([7]).bind(KEYS), &["7", "quotes"]);
    assert_error(
        col("day").eq("2024-06-31").bind(KEYS),
        &["2024-06-31", "yyyy-mm-dd"],
    );
}

#[test]
fn long_chains_bind_and_deep_nesting_is_rejected() {
    let terms = || (0..50_000).map(|month| col("month").eq(month));
    let long = bind_filter(terms().reduce(Filter::or).unwrap());
    assert!(long.matches_values(["eu", "49999"]) && !long.matches_values(["eu", "-1"]));
    assert_eq!(
        long.server_filter().unwrap(),
        "month >= -1 and month <= 50000"
    );
    let pairs = terms().map(|term| term.or(col("region").is_in(["eu", "us"])));
    let wide = bind_filter(pairs.reduce(Filter::and).unwrap()).server_filter();
    assert_eq!(wide.unwrap().matches('=').count(), 64);
    let deep = terms().take(200).reduce(|inner, term| !inner.and(term));
    assert_error(deep.unwrap().bind(KEYS), &["128 levels"]);
}

#[test]
fn partial_spec_contains_only_safe_string_equalities() {
    let spec = |filter| bind_filter(filter).partial_spec();
    let eu = || col("region").eq("eu-1.a");
    assert_eq!(
        spec(eu().and(col("month").eq(7))).unwrap(),
        ["eu-1.a", "", ""]
    );
    assert_eq!(spec(eu().or(col("month").eq(7))), None);
    assert_eq!(spec(!eu()), None);
    for value in ["a+b", "a(b", "a|b", "a$", "a/b", "a*", "", " a", NULL] {
        assert_eq!(spec(col("region").eq(value)), None, "{value}");
    }
}

#[test]
fn server_filter_contains_only_portable_predicates() {
    let (region, month) = (|| col("region"), || col("month"));
    for (filter, expected) in [
        (
            region().eq("eu").and(month().ge("9")),
            "region = 'eu' and month >= 9",
        ),
        (month().eq(7), "month >= 7 and month <= 8"),
        (month().eq(-7), "month >= -8 and month <= -7"),
        (month().is_in(1..=500), "month >= 1 and month <= 501"),
        (region().eq("x' or 'a'='b"), "region = \"x' or 'a'='b\""),
        (region().like("e%").and(month().lt(3)), "month <= 3"),
        (
            !region().ne("eu").or(month().lt(3)),
            "region = 'eu' and month >= 3",
        ),
        (
            region().is_in(["us", "eu"]).and(month().gt(1)),
            "(region = 'eu' or region = 'us') and month >= 2",
        ),
        (month().gt(1.5), "month >= 2"),
    ] {
        assert_eq!(bind_filter(filter).server_filter().unwrap(), expected);
    }
    for filter in [
        Filter::all(),
        region().ge("eu"),
        region().ne("eu"),
        !region().is_in(["eu"]),
        region().is_in(["eu", "a'b\"c"]),
        region().eq("a\\"),
        region().eq(NULL),
        region().eq("eu").or(region().like("u%")),
        !region().like("u%").and(month().lt(3)),
        month().ne(7),
        col("day").eq("2024-06-01"),
    ] {
        assert_eq!(
            bind_filter(filter.clone()).server_filter(),
            None,
            "{filter:?}"
        );
    }
    for key in ["date", "_k", "a-b", "9k"] {
        let filter = col(key).eq("x").bind([(key, "string")]).unwrap();
        assert_eq!(filter.server_filter(), None, "{key}");
    }
}

#[test]
fn long_chains_are_not_evaluated_term_by_term() {
    use metastore_core::{FileFormat, PartitionQuery, TableBuilder, TableName};
    let table = TableBuilder::new(&TableName::new("a", "b"), FileFormat::Orc);
    let table = table.partition_keys(KEYS).build();
    let is_expensive = |build_term: &dyn Fn(i32) -> Filter| {
        let chain = Filter::Or((0..1000).map(build_term).collect());
        [!chain.clone(), chain].map(|filter| {
            PartitionQuery::from(filter)
                .bind(&table)
                .unwrap()
                .is_expensive()
        })
    };
    let region = |number: i32| col("region").eq(number.to_string());
    assert_eq!(is_expensive(&region), [false; 2]);
    assert_eq!(
        is_expensive(&|n| col("month").between(n * 9, n * 9 + 3)),
        [false; 2]
    );
    assert_eq!(
        is_expensive(&|n| col("region").like(format!("{n}-%"))),
        [false; 2]
    );
    assert_eq!(
        is_expensive(&|n| region(n).and(col("month").gt(n))),
        [false; 2]
    );
    assert_eq!(
        is_expensive(&|n| col("region").like(format!("%{n}"))),
        [true; 2]
    );
}

#[test]
fn char_keys_are_not_in_partial_specs() {
    let filter = col("code").eq("ab").bind([("code", "char(5)")]).unwrap();
    assert_eq!(
        (filter.partial_spec(), filter.server_filter()),
        (None, None)
    );
}

#[cfg(feature = "sql")]
mod sql {
    use metastore_core::filter::{Comparison, Literal};
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::support::create_seeded_config;

    #[test]
    fn text_parses_to_the_same_tree() {
        let (a, b) = (|| col("a"), || col("b"));
        for (text, expected) in [
            (" ", Filter::all()),
            ("a = 'it''s' -- why", a().eq("it's")),
            (r#"`a` == "x\""#, a().eq("x\\")),
            (
                "a=1 OR a!=2 and b<>3",
                a().eq(1).or(a().ne(2).and(b().ne(3))),
            ),
            (
                "not (a<1 or a>2) AND b<=3",
                (!a().lt(1).or(a().gt(2))).and(b().le(3)),
            ),
            ("5 < a", a().gt(5)),
            ("a>=-5 and a<-1", a().ge(-5).and(a().lt(-1))),
            ("a = 1.50", a().eq(Literal::Decimal("1.50".into()))),
            (
                "a not between 1 and 2 and b = TRUE",
                (!a().between(1, 2)).and(b().eq(true)),
            ),
            (
                "(a) in (1, 2) and b not in ('x')",
                a().is_in([1, 2]).and(!b().is_in(["x"])),
            ),
            (r"a not like 'x\_%'", !a().like(r"x\_%")),
            (
                "a is null or b is not null",
                a().is_null().or(b().is_not_null()),
            ),
            ("date >= DATE '2024-06-01'", col("date").ge("2024-06-01")),
            ("a = 2024-06-01", a().eq("2024-06-01")),
            ("(true) and 地区 = '华北'", col("地区").eq("华北")),
        ] {
            assert_eq!(text.parse::<Filter>().unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn syntax_errors_give_the_position() {
        for (text, reason) in [
            ("a = 'x", "column 5: a quote"),
            ("a = b", "column 5: expected a number or a value in quotes"),
            ("a = 1 b = 2", "column 7: expected AND, OR"),
            ("a = 1; drop", "column 6"),
            ("(a = 1", "found the end"),
            ("a in ()", "column 7"),
            ("a = 1 and\nupper(a) = 'X'", "line 2, column 6"),
            ("a = 1 - 1", "column 7"),
            ("--a = 1", "found the end"),
        ] {
            assert_error(text.parse::<Filter>(), &[reason]);
        }
    }

    #[test]
    fn size_is_limited_but_length_of_chains_is_not() {
        let chain: Filter = vec!["month = 1"; 20_000].join(" or ").parse().unwrap();
        assert!(matches!(chain, Filter::Or(terms) if terms.len() == 20_000));
        assert_error("(".repeat(10_000).parse::<Filter>(), &["128 levels"]);
        assert_error("not ".repeat(10_000).parse::<Filter>(), &["128 levels"]);
        assert!(assert_error("a".repeat(5 << 20).parse::<Filter>(), &["4 MiB"]).len() < 500);
    }

    const REGIONS: [&str; 6] = ["eu", "EU", "u's", "a'\"b", "x y", NULL];
    /// Stored values, each with what a database that rounds reads.
    const MONTHS: [(&str, &str); 10] = [
        ("-1", "-1"),
        ("1", "1"),
        ("01", "1"),
        ("2", "2"),
        ("junk", "0"),
        (NULL, NULL),
        ("-1.9", "-2"),
        ("-0.9", "-1"),
        ("0.9", "1"),
        ("1.9", "2"),
    ];

    fn any_filter() -> impl Strategy<Value = Filter> {
        use Comparison::*;
        let op = || select(&[Eq, Eq, Ne, Lt, Le, Gt, Ge][..]);
        let region = || select(&REGIONS[..]);
        let leaf = prop_oneof![
            (op(), region()).prop_map(|(op, value)| col("region").compare(op, value)),
            (op(), -1..3).prop_map(|(op, value)| col("month").compare(op, value)),
            [region(), region()].prop_map(|values| col("region").is_in(values)),
            [-1..3, -1..3].prop_map(|values| col("month").is_in(values)),
            Just(col("month").is_null()),
            Just(col("month").is_in([0; 0])),
        ];
        leaf.prop_recursive(4, 16, 3, |inner| {
            let terms = || proptest::collection::vec(inner.clone(), 0..4);
            prop_oneof![
                terms().prop_map(Filter::And),
                terms().prop_map(Filter::Or),
                inner.clone().prop_map(Filter::not),
            ]
        })
    }

    /// Filters from the builder, with names and strings that need quoting.
    fn any_built_filter() -> impl Strategy<Value = Filter> {
        use Comparison::*;
        let column = || "not|TRUE|date|x|[aB_1` .'é-]{1,4}".prop_map(col);
        let text = r#"[a'"`\\%\n é;-]{0,5}"#;
        let literal = move || {
            prop_oneof![
                text.prop_map(Literal::String),
                any::<i64>().prop_map(Literal::Integer),
                r"-?[0-9]{1,30}\.[0-9]{1,3}(e-?[0-9])?".prop_map(Literal::Decimal),
                any::<bool>().prop_map(Literal::Boolean),
            ]
        };
        let leaf = prop_oneof![
            (column(), select(&[Eq, Ne, Lt, Le, Gt, Ge][..]), literal())
                .prop_map(|(column, op, value)| column.compare(op, value)),
            (column(), proptest::collection::vec(literal(), 1..4))
                .prop_map(|(column, values)| column.is_in(values)),
            (column(), text).prop_map(|(column, pattern)| column.like(pattern)),
            column().prop_map(|column| column.is_null()),
            Just(Filter::all()),
        ];
        leaf.prop_recursive(4, 16, 2, |inner| {
            prop_oneof![
                [inner.clone(), inner.clone()].prop_map(|[left, right]| left.and(right)),
                [inner.clone(), inner.clone()].prop_map(|[left, right]| left.or(right)),
                inner.prop_map(Filter::not),
            ]
        })
    }

    #[test]
    fn display_quotes_a_decimal_that_is_not_a_number() {
        let filter = col("k").eq(Literal::Decimal("1 OR TRUE".into()));
        assert_eq!(filter.to_string(), "k = '1 OR TRUE'");
    }

    proptest! {
        #![proptest_config(create_seeded_config())]

        #[test]
        fn display_parses_back_to_an_equal_filter(filter in any_built_filter()) {
            prop_assert_eq!(filter.to_string().parse::<Filter>().unwrap(), filter);
        }

        #[test]
        fn display_of_any_tree_selects_the_same_partitions(filter in any_filter()) {
            let parsed = bind_filter(filter.to_string().parse().unwrap());
            let original = bind_filter(filter);
            for row in REGIONS.iter().flat_map(|region| MONTHS.map(|(month, _)| [*region, month])) {
                prop_assert_eq!(parsed.matches_values(row), original.matches_values(row));
            }
        }

        #[test]
        fn pushdown_never_loses_a_row(filter in any_filter()) {
            let exact = bind_filter(filter);
            let server = bind_filter(exact.server_filter().unwrap_or_default().parse().unwrap());
            let spec = exact.partial_spec().unwrap_or_default();
            for (region, (month, rounded)) in REGIONS.iter().flat_map(|r| MONTHS.map(|m| (*r, m))) {
                let row = [region, month];
                let in_spec = spec.iter().zip(row).all(|(s, value)| s.is_empty() || s == value);
                let is_returned = server.matches_values(row) && server.matches_values([region, rounded]);
                prop_assert!(!exact.matches_values(row) || (is_returned && in_spec));
            }
        }
    }
}
