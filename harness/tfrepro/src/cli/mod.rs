//! The command line, and its exit codes.

mod cache;
mod check;
mod run;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tfrepro_core::source::Mistake;

use crate::report::{self, snippet};

/// Reproduce Terraform provider bugs on any release, with no AWS account
#[derive(Parser)]
#[command(name = "tfrepro", version, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run scenarios, and compare each verdict with what was expected
    Run(run::Args),
    /// Validate scenarios and their configs, without running or fetching anything
    Check(check::Args),
    /// Show, add to or shrink the cache of Terraform, providers and the emulator
    #[command(subcommand)]
    Cache(cache::Command),
}

const EXIT_CODES: &str = "Exit codes: 0 all as expected, 1 an unexpected verdict, 2 bad usage or a bad file, \
                          3 inconclusive or a broken run, 130 interrupted.";

/// In rising order of precedence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    AsExpected,
    Inconclusive,
    Unexpected,
    Mistake,
    Interrupted,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::AsExpected => 0,
            Exit::Unexpected => 1,
            Exit::Mistake => 2,
            Exit::Inconclusive => 3,
            Exit::Interrupted => 130,
        })
    }
}

/// Prints an error that ends a command.
pub fn fail(error: anyhow::Error) -> Exit {
    let (mistake, exit) = match error.downcast::<Mistake>() {
        Ok(mistake) => (mistake, Exit::Mistake),
        Err(error) => (Mistake::new(format!("{error:#}")), Exit::Inconclusive),
    };
    report::to_stderr(&snippet::mistake(&mistake));
    exit
}

/// The whole of the `tfrepro` binary.
pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Run(args) => run::run(&args),
        Command::Check(args) => Ok(check::check(&args)),
        Command::Cache(command) => cache::run(&command),
    };
    result.unwrap_or_else(fail).into()
}
