//! Multi-step writes against other clients and against failures, with real directories.

#[macro_use]
mod fixture;
mod atomicity;
mod batches;
mod layout;
mod locks;
mod maintenance;
mod model;
mod ownership;
mod publish;
mod repair;
pub(crate) mod storage;
