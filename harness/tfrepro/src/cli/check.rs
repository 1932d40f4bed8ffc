use std::path::PathBuf;

use serde_json::{Value as Json, json};
use tfrepro_core::document;
use tfrepro_core::version::{Release, parse_version};

use super::Exit;
use crate::discover;
use crate::report::{self, json, plural};

#[derive(clap::Args)]
#[command(after_help = "Example: tfrepro check scenarios/aws")]
pub struct Args {
    /// Scenario files, or folders of them
    #[arg(value_name = "PATH", default_value = "scenarios")]
    paths: Vec<PathBuf>,

    /// Print one JSON document on standard output
    #[arg(long)]
    json: bool,
}

pub fn check(args: &Args) -> Exit {
    let (mut scenarios, mut mistakes) = discover::load_all(&args.paths);
    // `run` lists the releases that such a number could mean, which takes the network.
    scenarios.retain(|loaded| {
        let partial = loaded.scenario.releases().find(|release| matches!(release.value, Release::Partial(_)));
        let mistake =
            partial.and_then(|release| Some(parse_version(&release.value.to_string()).err()?.at(&release.at)));
        mistake.map(|mistake| mistakes.push(mistake)).is_none()
    });
    crate::exit::print_mistakes(&mistakes);
    if args.json {
        let valid: Json = scenarios.iter().map(|scenario| scenario.path().to_string_lossy()).collect();
        report::to_stdout(&document::render(
            json!({ "valid": valid, "mistakes": mistakes.iter().map(json::mistake).collect::<Json>() }),
        ));
    } else {
        report::to_stdout(&format!(
            "{}, {}\n",
            plural(scenarios.len(), "valid scenario"),
            plural(mistakes.len(), "mistake")
        ));
    }
    if mistakes.is_empty() { Exit::AsExpected } else { Exit::Mistake }
}
