//! The command line: one module for each command.

mod bisect;
mod bundle;
mod cache;
mod check;
mod doctor;
mod minimize;
mod new;
mod nightly;
mod replay;
mod run;
mod sweep;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::exit::{Exit, fail};
use crate::report;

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
    /// Find the provider releases that brought a bug and fixed it
    Bisect(bisect::Args),
    /// Run scenarios on many releases, and compare the results with a baseline
    Nightly(nightly::Args),
    /// Start a scenario, around a config or from a bug report
    New(new::Args),
    /// Shrink a scenario and its config for as long as the same symptom shows
    Minimize(minimize::Args),
    /// Run a scenario, and write a zip file to attach to a bug report
    Bundle(bundle::Args),
    /// Run a bundle, and say whether its verdict is the recorded one
    Replay(replay::Args),
    /// Show, add to or shrink the cache of Terraform, providers and the emulator
    #[command(subcommand, after_help = "Example: tfrepro cache list")]
    Cache(cache::Command),
    /// Check this machine's set-up, and say how to fix it
    Doctor(doctor::Args),
    /// Destroy what interrupted runs have left on AWS or on an emulator
    Sweep(sweep::Args),
    /// Print a script that completes tfrepro's commands in a shell
    #[command(after_help = "Example: tfrepro completions bash > ~/.local/share/bash-completion/completions/tfrepro")]
    Completions { shell: clap_complete::Shell },
}

const EXIT_CODES: &str = "Example: tfrepro run scenarios/aws/asg-lifecycle-hook.hcl\n\n\
                          Exit codes: 0 all as expected, 1 an unexpected verdict, 2 bad usage or a bad file, \
                          3 inconclusive or a broken run, 130 interrupted.";

fn completions(shell: clap_complete::Shell) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tfrepro", &mut script);
    report::to_stdout(&String::from_utf8_lossy(&script));
    Exit::AsExpected
}

/// The whole of the `tfrepro` binary.
pub fn main() -> ExitCode {
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        Err(error) if error.use_stderr() && std::env::args_os().any(|word| word == "--git-bisect") => {
            report::to_stderr(&error.render().ansi().to_string());
            return Exit::Mistake.for_git();
        }
        Err(error) => error.exit(),
    };
    let result = match &command {
        Command::Run(args) => run::run(args),
        Command::Check(args) => Ok(check::check(args)),
        Command::Bisect(args) => bisect::run(args),
        Command::Nightly(args) => nightly::run(args),
        Command::New(args) => new::run(args),
        Command::Minimize(args) => minimize::run(args),
        Command::Bundle(args) => bundle::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Cache(command) => cache::run(command),
        Command::Doctor(args) => doctor::run(args),
        Command::Sweep(args) => sweep::run(args),
        Command::Completions { shell } => Ok(completions(*shell)),
    };
    let exit = result.unwrap_or_else(fail);
    let is_broken = crate::runner::has_left_resources() || report::has_lost_output();
    let exit = if is_broken { exit.max(Exit::Inconclusive) } else { exit };
    if matches!(command, Command::Run(args) if args.git_bisect) { exit.for_git() } else { exit.into() }
}
