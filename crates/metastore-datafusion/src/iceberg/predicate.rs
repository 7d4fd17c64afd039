//! DataFusion's conditions as Iceberg predicates. Each predicate selects a superset of its
//! condition's rows, and DataFusion evaluates the condition again.

use std::ops::Range;

use datafusion::common::ScalarValue;
use datafusion::logical_expr::{BinaryExpr, Expr, Operator};
use iceberg::expr::{Predicate, Reference};
use iceberg::spec::{Datum, NestedField, PrimitiveType, TableMetadata, Transform};

use super::evolution::{get_partition_fields, may_be_implicit, may_be_promoted};
use crate::types::calendar::MICROS_PER_SECOND;

const MICROS_PER_DAY: i64 = 86_400 * MICROS_PER_SECOND;
/// The days of the years 1970 to 9999. Writers have disagreed on the partitions of earlier times.
const SUPPORTED_DAYS: Range<i64> = 0..2_932_897;

/// What a predicate is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// Selecting files, by their partitions and statistics.
    Planning,
    /// Selecting the row groups and rows of a file.
    Reading,
}

pub(super) struct Translator<'a> {
    pub(super) table: &'a TableMetadata,
    pub(super) stage: Stage,
    /// Whether a query's local times are instants in UTC.
    pub(super) is_utc: bool,
}

impl Translator<'_> {
    /// The predicate for all of `conditions`, if any of them has one.
    pub(super) fn translate_all(&self, conditions: &[Expr]) -> Option<Predicate> {
        let predicates = conditions
            .iter()
            .filter_map(|condition| self.translate(condition));
        predicates.reduce(Predicate::and)
    }

    fn translate(&self, condition: &Expr) -> Option<Predicate> {
        let reference = |expr| Some(Reference::new(&self.find_field(expr)?.name));
        let equals =
            |expr, flag| self.compare(expr, Operator::Eq, &ScalarValue::Boolean(Some(flag)));
        match condition {
            Expr::BinaryExpr(BinaryExpr { left, op, right }) => match (op, &**left, &**right) {
                (Operator::And, ..) => match (self.translate(left), self.translate(right)) {
                    (Some(left), Some(right)) => Some(left.and(right)),
                    (left, right) => left.or(right),
                },
                (Operator::Or, ..) => Some(self.translate(left)?.or(self.translate(right)?)),
                (_, column, Expr::Literal(value, _)) => self.compare(column, *op, value),
                (_, Expr::Literal(value, _), column) => self.compare(column, op.swap()?, value),
                _ => None,
            },
            Expr::InList(list) => {
                let field = self
                    .find_field(&list.expr)
                    .filter(|field| !self.is_shifted(field))?;
                let values = list
                    .list
                    .iter()
                    .map(|value| self.to_datum(field, value.as_literal()?, 0));
                let (column, values) = (
                    Reference::new(&field.name),
                    values.collect::<Option<Vec<_>>>()?,
                );
                Some(match list.negated {
                    true => column.is_not_in(values),
                    false => column.is_in(values),
                })
            }
            Expr::IsNull(expr) => Some(reference(expr)?.is_null()),
            Expr::IsNotNull(expr) => Some(reference(expr)?.is_not_null()),
            Expr::Column(_) => equals(condition, true),
            Expr::Not(expr) => equals(expr, false),
            _ => None,
        }
    }

    /// The column that `expr` is, if a predicate on it is safe.
    fn find_field(&self, expr: &Expr) -> Option<&NestedField> {
        let name = expr.try_as_col()?.name();
        let schema = self.table.current_schema();
        let mut fields = schema.as_struct().fields().iter();
        let field = fields.find(|field| field.name.to_lowercase() == name)?;
        // A predicate names its column, and `a.b` may also be a field of the struct `a`.
        let is_safe = field.field_type.is_primitive()
            && schema.field_id_by_name(&field.name) == Some(field.id)
            && !may_be_promoted(self.table, field)
            && (self.stage == Stage::Planning || self.is_in_every_file(field));
        is_safe.then_some(field)
    }

    /// A file may leave out a column whose value is that of its partition.
    fn is_in_every_file(&self, field: &NestedField) -> bool {
        !may_be_implicit(self.table, field)
            && self
                .get_transforms(field)
                .all(|transform| transform != Transform::Identity)
    }

    /// The transforms by which `source` has ever partitioned the table.
    fn get_transforms(&self, source: &NestedField) -> impl Iterator<Item = Transform> {
        let fields = get_partition_fields(self.table).filter(|field| field.source_id == source.id);
        fields.map(|field| field.transform)
    }

    /// Whether the query sees the instants of `field` as local times of another zone.
    fn is_shifted(&self, field: &NestedField) -> bool {
        !self.is_utc && field.field_type.as_primitive_type() == Some(&PrimitiveType::Timestamptz)
    }

    fn compare(&self, column: &Expr, operator: Operator, value: &ScalarValue) -> Option<Predicate> {
        use Operator::{Eq, Gt, GtEq, Lt, LtEq, NotEq};
        let field = self.find_field(column)?;
        let (column, datum) = (Reference::new(&field.name), |shift| {
            self.to_datum(field, value, shift)
        });
        if self.is_shifted(field) {
            // A local time can be two instants or none, but is always within a day of them.
            let lower = || Some(column.clone().greater_than(datum(-MICROS_PER_DAY)?));
            let upper = || Some(column.clone().less_than(datum(MICROS_PER_DAY)?));
            return match operator {
                Eq => Some(lower()?.and(upper()?)),
                Gt | GtEq => lower(),
                Lt | LtEq => upper(),
                _ => None,
            };
        }
        Some(match operator {
            Eq => column.equal_to(datum(0)?),
            NotEq => column.not_equal_to(datum(0)?),
            Lt => column.less_than(datum(0)?),
            LtEq => column.less_than_or_equal_to(datum(0)?),
            Gt => column.greater_than(datum(0)?),
            GtEq => column.greater_than_or_equal_to(datum(0)?),
            _ => return None,
        })
    }

    /// `value`, plus `shift` microseconds, if it has exactly the type of `field`.
    ///
    /// There is none for floating-point numbers, because statistics leave out NaN, which SQL
    /// orders last, nor for values at which iceberg-rust's partition transforms overflow.
    fn to_datum(&self, field: &NestedField, value: &ScalarValue, shift: i64) -> Option<Datum> {
        use {PrimitiveType as P, ScalarValue as S};
        let check_time = |micros: i64| {
            let micros = micros.checked_add(shift)?;
            SUPPORTED_DAYS
                .contains(&micros.div_euclid(MICROS_PER_DAY))
                .then_some(micros)
        };
        Some(match (field.field_type.as_primitive_type()?, value) {
            (P::Boolean, S::Boolean(Some(flag))) => Datum::bool(*flag),
            (P::Int, S::Int32(Some(number))) if (i32::MIN / 2..i32::MAX).contains(number) => {
                Datum::int(*number)
            }
            (P::Long, S::Int64(Some(number))) if (i64::MIN / 2..i64::MAX).contains(number) => {
                Datum::long(*number)
            }
            (P::String, S::Utf8(Some(text)) | S::Utf8View(Some(text))) => Datum::string(text),
            (P::Date, S::Date32(Some(days))) if SUPPORTED_DAYS.contains(&(*days).into()) => {
                Datum::date(*days)
            }
            (P::Timestamp, S::TimestampMicrosecond(Some(micros), None)) => {
                Datum::timestamp_micros(check_time(*micros)?)
            }
            (P::Timestamptz, S::TimestampMicrosecond(Some(micros), None)) => {
                Datum::timestamptz_micros(check_time(*micros)?)
            }
            (
                decimal @ P::Decimal { precision, scale },
                S::Decimal128(Some(number), digits, places),
            ) if (u32::from(*digits), *places as u32) == (*precision, *scale)
                && !self.is_transformed(field) =>
            {
                Datum::try_from_bytes(&number.to_be_bytes(), decimal.clone()).ok()?
            }
            _ => return None,
        })
    }

    /// iceberg-rust drops a decimal's scale when it projects a comparison onto a partition.
    fn is_transformed(&self, source: &NestedField) -> bool {
        self.get_transforms(source)
            .any(|transform| transform != Transform::Identity)
    }
}
