//! `current_timestamp` and its relatives in a query of a stream, where they advance.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arrow::datatypes::{DataType, FieldRef};
use datafusion::common::config::ConfigOptions;
use datafusion::common::internal_err;
use datafusion::common::tree_node::{Transformed, TreeNode};
use datafusion::error::Result;
use datafusion::logical_expr::simplify::{ExprSimplifyResult, SimplifyContext};
use datafusion::logical_expr::{
    ColumnarValue, Expr, ReturnFieldArgs, ScalarFunctionArgs, ScalarUDF, ScalarUDFImpl, Signature,
    Volatility,
};

/// The optimizer replaces a call of these with the statement's start time.
const CLOCK_FUNCTIONS: [&str; 3] = ["current_date", "current_time", "now"];

/// The time at which the latest batch arrived. All calls read it, so that a row's date and hour
/// agree at midnight.
#[derive(Clone, Debug)]
pub(super) struct BatchClock(Arc<Mutex<SimplifyContext>>);

impl BatchClock {
    pub(super) fn new(options: Arc<ConfigOptions>) -> Self {
        Self(Arc::new(Mutex::new(read_time(options))))
    }

    pub(super) fn advance(&self) {
        let mut time = self.lock_time();
        *time = read_time(time.config_options().clone());
    }

    /// Makes the calls in `expression` read this clock.
    pub(super) fn replace_calls(&self, expression: Expr) -> Result<Transformed<Expr>> {
        expression.transform_up(|expression| match expression {
            Expr::ScalarFunction(call) if CLOCK_FUNCTIONS.contains(&call.name()) => {
                let function = ClockFunction {
                    inner: call.func,
                    clock: self.clone(),
                    signature: Signature::nullary(Volatility::Volatile),
                };
                Ok(Transformed::yes(ScalarUDF::from(function).call(call.args)))
            }
            other => Ok(Transformed::no(other)),
        })
    }

    fn lock_time(&self) -> MutexGuard<'_, SimplifyContext> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn read_time(options: Arc<ConfigOptions>) -> SimplifyContext {
    let builder = SimplifyContext::builder().with_config_options(options);
    builder.with_current_time().build()
}

#[derive(Debug)]
struct ClockFunction {
    inner: Arc<ScalarUDF>,
    clock: BatchClock,
    signature: Signature,
}

impl PartialEq for ClockFunction {
    fn eq(&self, other: &Self) -> bool {
        self.inner == other.inner
    }
}

impl Eq for ClockFunction {}

impl Hash for ClockFunction {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.inner.hash(state);
    }
}

impl ScalarUDFImpl for ClockFunction {
    fn name(&self) -> &str {
        self.inner.name()
    }

    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn return_type(&self, types: &[DataType]) -> Result<DataType> {
        self.inner.return_type(types)
    }

    fn return_field_from_args(&self, arguments: ReturnFieldArgs<'_>) -> Result<FieldRef> {
        self.inner.return_field_from_args(arguments)
    }

    fn invoke_with_args(&self, _call: ScalarFunctionArgs) -> Result<ColumnarValue> {
        match self.inner.simplify(Vec::new(), &self.clock.lock_time())? {
            ExprSimplifyResult::Simplified(Expr::Literal(value, _)) => Ok(value.into()),
            _ => internal_err!("{} did not simplify to a literal", self.name()),
        }
    }
}
