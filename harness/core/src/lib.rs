//! The parts of tfrepro that need no async runtime: scenarios and their checks, plans, configs
//! and verdicts. Internal to the `tfrepro` crate, with no stability promise.

pub mod atomic;
pub mod config;
pub mod document;
pub mod expr;
pub mod hcl;
pub mod intake;
pub mod manifest;
pub mod outcome;
pub mod path;
pub mod plan;
pub mod process_group;
pub mod provider;
pub mod scenario;
pub mod schema;
pub mod scratch;
pub mod search;
pub mod secrets;
pub mod source;
pub mod timings;
pub mod value;
pub mod verdict;
pub mod version;
