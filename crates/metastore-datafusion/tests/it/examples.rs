//! The results of the examples.

#[expect(dead_code, reason = "`main` only prints what these tests check")]
#[path = "../../examples/flink_jobs.rs"]
mod flink_jobs;

use crate::rows::format_rows;

#[tokio::test]
async fn las_jobs_overwrite_and_stream() {
    let batches = flink_jobs::run_las_jobs().await.unwrap();
    assert_eq!(format_rows(&batches), ["false|50", "true|1"]);
}

#[tokio::test]
async fn dlf_jobs_upsert_and_join() {
    let batches = flink_jobs::run_dlf_hudi_jobs().await.unwrap();
    assert_eq!(format_rows(&batches), ["1|Ada|280|28", "2|Bo|290|29"]);
}
