use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use futures_util::future::join_all;
use tfrepro_core::verdict::Standing;

use super::{Exit, check, fail};
use crate::discover;
use crate::options::RunOptions;
use crate::report::live::Live;
use crate::report::{self, json, junit, summary};
use crate::run::{Harness, RunResult, Scheduler};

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
    let scheduler = Scheduler::new(args.options.jobs)?;
    let jobs = scenarios.iter().flat_map(|scenario| args.options.expand(scenario));
    let runs = jobs.enumerate().map(async |(place, job)| {
        let _slot = harness.cancel.run_until_cancelled(scheduler.admit()).await?;
        let follower = live.follow(place, &job);
        // Boxed, so that a run takes no memory until it starts.
        Box::pin(job.run(&harness, &|event| follower.show(event))).await
    });
    let results: Vec<_> = join_all(runs).await.into_iter().flatten().collect();

    if !results.is_empty() {
        let timings = if args.options.timings { summary::timings(&results) } else { String::new() };
        (if args.json { report::to_stderr } else { report::to_stdout })(&(summary::render(&results) + &timings));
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
        Standing::AsExpected | Standing::Skipped => Exit::AsExpected,
        Standing::Inconclusive => Exit::Inconclusive,
        _ => Exit::Unexpected,
    }
}
