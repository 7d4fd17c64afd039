//! Physical plans that read streams. DataFusion's would hold rows back until a batch is full.

use std::sync::Arc;

use arrow::compute::concat_batches;
use datafusion::catalog::stream::StreamTable;
use datafusion::catalog::streaming::StreamingTable;
use datafusion::common::plan_err;
use datafusion::common::tree_node::{Transformed, TransformedResult, TreeNode};
use datafusion::datasource::source_as_provider;
use datafusion::error::Result;
use datafusion::execution::{SessionState, TaskContext};
use datafusion::logical_expr::LogicalPlan;
use datafusion::physical_plan::filter::FilterExec;
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::streaming::StreamingTableExec;
use datafusion::physical_plan::{ExecutionPlan, ExecutionPlanProperties};
use futures_util::{StreamExt, TryStreamExt};

use super::clock::BatchClock;
use super::settings::{has_commit_interval, is_batch_mode};
use crate::adapter::AdapterExec;
use crate::connectors::{DataGenerator, UnboundedGenerators};
use crate::options::OptionMap;

type PhysicalPlan = Arc<dyn ExecutionPlan>;

/// Plans `plan`. Over a stream, its clock advances and no operator waits for more rows.
pub(super) async fn create_physical_plan(
    plan: LogicalPlan,
    state: &SessionState,
    settings: &OptionMap,
) -> Result<PhysicalPlan> {
    let is_batch_mode = is_batch_mode(settings);
    if is_batch_mode || !has_stream_scan(&plan)? {
        let physical_plan = state.create_physical_plan(&plan).await?;
        if is_batch_mode && physical_plan.exists(|node| Ok(is_unbounded(node)))? {
            return plan_err!("the source is unbounded, but execution.runtime-mode is batch");
        }
        return remove_buffers(physical_plan, state);
    }
    // As in Flink, an interval that is set applies to a bounded generator too. That fails to plan
    // for an overwrite, a sort or an aggregate, which then commits once.
    if has_commit_interval(settings) && matches!(plan, LogicalPlan::Dml(_)) {
        let mut unbounded = state.clone();
        unbounded
            .config_mut()
            .set_extension(Arc::new(UnboundedGenerators));
        if let Ok(physical_plan) = plan_stream(plan.clone(), &unbounded).await {
            return Ok(physical_plan);
        }
    }
    plan_stream(plan, state).await
}

async fn plan_stream(plan: LogicalPlan, state: &SessionState) -> Result<PhysicalPlan> {
    let clock = BatchClock::new(state.config_options().clone());
    let replace_calls = |node: LogicalPlan| match has_stream_scan(&node)? {
        true => node.map_expressions(|expression| clock.replace_calls(expression)),
        false => Ok(Transformed::no(node)),
    };
    let plan = plan.transform_up_with_subqueries(replace_calls).data()?;
    // Repartitioning would reorder the rows, and queue them without limit during a commit.
    let mut sequential = state.clone();
    sequential
        .config_mut()
        .options_mut()
        .execution
        .target_partitions = 1;
    let physical_plan = sequential.create_physical_plan(&plan).await?;
    let physical_plan = physical_plan.transform_up(|node| Ok(attach_clock(node, &clock)));
    remove_buffers(physical_plan.data()?, state)
}

/// A node into which a `LIMIT` was pushed can still report that it is unbounded.
pub(super) fn is_unbounded(plan: &PhysicalPlan) -> bool {
    let inputs = plan.children();
    plan.boundedness().is_unbounded()
        && plan.fetch().is_none()
        && (inputs.is_empty() || inputs.into_iter().any(is_unbounded))
}

fn has_stream_scan(plan: &LogicalPlan) -> Result<bool> {
    plan.exists(|node| {
        Ok(matches!(node, LogicalPlan::TableScan(scan) if source_as_provider(&scan.source).is_ok_and(|table| {
            table.is::<DataGenerator>() || table.is::<StreamingTable>() || table.is::<StreamTable>()
        })))
    })
}

fn attach_clock(node: PhysicalPlan, clock: &BatchClock) -> Transformed<PhysicalPlan> {
    if !node.is::<StreamingTableExec>() {
        return Transformed::no(node);
    }
    let clock = clock.clone();
    Transformed::yes(AdapterExec::wrap(
        "ClockExec",
        node,
        move |input, partition, context| {
            let clock = clock.clone();
            let rows = input
                .execute(partition, context)?
                .inspect(move |_| clock.advance());
            Ok(Box::pin(RecordBatchStreamAdapter::new(
                input.schema(),
                rows,
            )))
        },
    ))
}

fn remove_buffers(plan: PhysicalPlan, state: &SessionState) -> Result<PhysicalPlan> {
    let remove_buffer = |node: PhysicalPlan| {
        if node.children().len() > 1 && is_unbounded(&node) && node.name().contains("Join") {
            return remove_join_buffer(node, state).map(Transformed::yes);
        }
        Ok(match node.downcast_ref::<FilterExec>() {
            Some(filter) if is_unbounded(filter.input()) => {
                Transformed::yes(Arc::new(filter.with_batch_size(1)?) as PhysicalPlan)
            }
            _ => Transformed::no(node),
        })
    };
    plan.transform_up(remove_buffer).data()
}

/// A join emits only full batches, of the size in its context. So it gets a context in which that is
/// 1, its inputs keep theirs, and its rows are gathered for as long as it has any.
fn remove_join_buffer(join: PhysicalPlan, state: &SessionState) -> Result<PhysicalPlan> {
    if join.children().into_iter().all(is_unbounded) {
        return plan_err!("a join of two unbounded sources would keep all their rows in memory");
    }
    let input_context = state.task_ctx();
    let restore_context = |input| {
        let context = input_context.clone();
        let execute = move |input: &dyn ExecutionPlan, partition, _| {
            input.execute(partition, context.clone())
        };
        Ok(Transformed::yes(AdapterExec::wrap(
            "JoinInputExec",
            input,
            execute,
        )))
    };
    let join = join.map_children(restore_context).data()?;
    let (config, batch_size) = (
        state.config().clone().with_batch_size(1),
        state.config().batch_size(),
    );
    let context = Arc::new(TaskContext::from(state).with_session_config(config));
    Ok(AdapterExec::wrap(
        "UnbufferedJoinExec",
        join,
        move |join, partition, _| {
            let (rows, schema) = (join.execute(partition, context.clone())?, join.schema());
            let rows = rows.try_ready_chunks(batch_size).flat_map(move |chunk| {
                let (batches, error) =
                    chunk.map_or_else(|error| (error.0, Some(error.1)), |batches| (batches, None));
                let batch = concat_batches(&schema, &batches).map_err(Into::into);
                futures_util::stream::iter([batch].into_iter().chain(error.map(Err)))
            });
            Ok(Box::pin(RecordBatchStreamAdapter::new(join.schema(), rows)))
        },
    ))
}
