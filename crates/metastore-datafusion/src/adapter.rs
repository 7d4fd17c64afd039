//! A plan node that changes how its input is executed, but not the input's rows or properties.

use std::fmt;
use std::sync::Arc;

use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::error::Result;
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::physical_plan::{
    DisplayAs, DisplayFormatType, ExecutionPlan, PhysicalExpr, PlanProperties,
};

type Execute = dyn Fn(&dyn ExecutionPlan, usize, Arc<TaskContext>) -> Result<SendableRecordBatchStream>
    + Send
    + Sync;

pub(crate) struct AdapterExec {
    name: &'static str,
    input: Arc<dyn ExecutionPlan>,
    execute: Arc<Execute>,
}

impl AdapterExec {
    /// `execute` gets `input`, the index of a partition, and the task's context.
    pub(crate) fn wrap(
        name: &'static str,
        input: Arc<dyn ExecutionPlan>,
        execute: impl Fn(
            &dyn ExecutionPlan,
            usize,
            Arc<TaskContext>,
        ) -> Result<SendableRecordBatchStream>
        + Send
        + Sync
        + 'static,
    ) -> Arc<dyn ExecutionPlan> {
        let execute = Arc::new(execute);
        Arc::new(Self {
            name,
            input,
            execute,
        })
    }
}

impl fmt::Debug for AdapterExec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple(self.name).field(&self.input).finish()
    }
}

impl DisplayAs for AdapterExec {
    fn fmt_as(&self, _format: DisplayFormatType, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl ExecutionPlan for AdapterExec {
    fn name(&self) -> &str {
        self.name
    }

    fn properties(&self) -> &Arc<PlanProperties> {
        self.input.properties()
    }

    fn maintains_input_order(&self) -> Vec<bool> {
        vec![true]
    }

    fn benefits_from_input_partitioning(&self) -> Vec<bool> {
        vec![false]
    }

    fn children(&self) -> Vec<&Arc<dyn ExecutionPlan>> {
        vec![&self.input]
    }

    fn apply_expressions(
        &self,
        _visit: &mut dyn FnMut(&Arc<dyn PhysicalExpr>) -> Result<TreeNodeRecursion>,
    ) -> Result<TreeNodeRecursion> {
        Ok(TreeNodeRecursion::Continue)
    }

    fn with_new_children(
        self: Arc<Self>,
        mut children: Vec<Arc<dyn ExecutionPlan>>,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        Ok(Arc::new(Self {
            name: self.name,
            input: children.swap_remove(0),
            execute: self.execute.clone(),
        }))
    }

    fn execute(
        &self,
        partition: usize,
        context: Arc<TaskContext>,
    ) -> Result<SendableRecordBatchStream> {
        (self.execute)(&*self.input, partition, context)
    }
}
