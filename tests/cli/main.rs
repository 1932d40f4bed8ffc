//! End-to-end tests of the `tfrepro` binary.

#[path = "../support/mod.rs"]
mod support;

mod cache;
mod language;
mod models;
mod output;
mod relay;
mod reports;
mod safety;
mod sources;
mod troubles;
mod verdicts;
