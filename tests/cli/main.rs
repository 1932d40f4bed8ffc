//! End-to-end tests of the `tfrepro` binary.

// Most use aws 3.5.0, which has no build for Apple silicon. There `test_entry.rs` reports them as ignored.
#![cfg(not(all(target_os = "macos", target_arch = "aarch64")))]

#[path = "../support/mod.rs"]
mod support;

mod autoscaling;
mod bisect;
mod bisect_plain;
mod bundle;
mod bundle_secrets;
mod cache;
mod clock;
mod corrections;
mod doubts;
mod edits;
mod export;
mod faults;
mod files;
mod functions;
mod gateway;
mod hunt;
mod injected;
mod installed;
mod interruptions;
mod language;
mod left_out;
mod limits;
mod localstack;
mod manual;
mod minimize;
mod models;
mod new;
mod nightly;
mod output;
mod places;
mod real_aws;
mod relay;
mod released;
mod remote_modules;
mod replay;
mod safety;
mod seeing;
mod shell;
mod soak;
mod sources;
mod stopped;
mod terraforms;
mod top_of_file;
mod troubles;
mod upgrade;
mod upgrade_bugs;
mod upgrade_state;
mod verdicts;
