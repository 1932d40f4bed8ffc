//! Reproduces Terraform provider bugs with the real Terraform and the real provider, against an
//! emulated AWS.
//!
//! [`test_main`] turns a folder of scenario files into `cargo test` cases.

#![warn(missing_docs)]

mod cargo_test;
mod cli;
mod discover;
mod options;
mod report;
mod run;

pub use self::cargo_test::test_main;
#[doc(hidden)]
pub use self::cli::main as cli_main;
