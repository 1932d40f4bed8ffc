//! End-to-end tests of the `tfrepro` binary.

#[path = "../support/mod.rs"]
mod support;

mod bisect;
mod bisect_plain;
mod cache;
mod edits;
mod faults;
mod files;
mod functions;
mod language;
mod models;
mod nightly;
mod output;
mod relay;
mod reports;
mod safety;
mod sources;
mod top_of_file;
mod troubles;
mod verdicts;
