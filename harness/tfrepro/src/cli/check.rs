use std::path::PathBuf;

use serde_json::{Value as Json, json};
use tfrepro_core::source::Mistake;

use super::Exit;
use crate::discover;
use crate::report::{self, json, plural, snippet};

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
    let (scenarios, mistakes) = discover::load_all(&args.paths);
    print_mistakes(&mistakes);
    if args.json {
        let valid: Json = scenarios.iter().map(|scenario| scenario.path().to_string_lossy()).collect();
        report::to_stdout(&json::document(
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

pub fn print_mistakes(mistakes: &[Mistake]) {
    mistakes.iter().for_each(|mistake| report::to_stderr(&format!("{}\n", snippet::mistake(mistake))));
}
