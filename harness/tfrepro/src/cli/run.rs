use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use tfrepro_core::verdict::Standing;

use super::{Exit, check, fail};
use crate::discover;
use crate::options::RunOptions;
use crate::report::live::Live;
use crate::report::{self, json, junit, summary};
use crate::run::{Harness, RunResult};

#[derive(clap::Args)]
#[command(after_help = "Example: tfrepro run scenarios/aws/asg-lifecycle-hook.hcl --provider-version 5.23.1")]
pub struct Args {
    /// Scenario files, or folders of them
    #[arg(value_name = "PATH", default_value = "scenarios")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    options: RunOptions,

    /// Print one JSON document on standard output, and all else on standard error
    #[arg(long)]
    json: bool,
}

#[tokio::main]
pub async fn run(args: &Args) -> Result<Exit> {
    let (scenarios, mistakes) = discover::load_all(&args.paths);
    if !mistakes.is_empty() {
        check::print_mistakes(&mistakes);
        if args.json {
            report::to_stdout(&json::run(&[], &mistakes));
        }
        return Ok(Exit::Mistake);
    }
    let live = Arc::new(Live::default());
    let harness = Harness::from_env(live.progress())?;
    harness.cancel_on_signal()?;
    let mut results = Vec::new();
    for job in scenarios.iter().flat_map(|scenario| args.options.jobs(scenario)) {
        let Some(result) = job.run(&harness, &live.follow(&job)).await else { break };
        results.push(result);
    }

    if !results.is_empty() {
        (if args.json { report::to_stderr } else { report::to_stdout })(&summary::render(&results));
    }
    if args.json {
        report::to_stdout(&json::run(&results, &[]));
    }
    let unwritten = args.options.junit.as_ref().and_then(|path| junit::write(path, &results).err()).map(fail);
    if harness.cancel.is_cancelled() {
        report::to_stderr("interrupted\n");
        return Ok(Exit::Interrupted);
    }
    Ok(results.iter().map(exit).chain(unwritten).max().unwrap_or(Exit::AsExpected))
}

fn exit(result: &RunResult) -> Exit {
    match result.standing {
        _ if result.mistake.is_some() => Exit::Mistake,
        Standing::AsExpected => Exit::AsExpected,
        Standing::Inconclusive => Exit::Inconclusive,
        _ => Exit::Unexpected,
    }
}
