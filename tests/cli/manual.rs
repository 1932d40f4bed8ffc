//! The manual's own commands and scenarios.

mod rust_example;

use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{Project, Ran, read_in_repository};

/// The language and text of each fenced block.
fn blocks(page: &str) -> Vec<(String, String)> {
    let text = read_in_repository(page);
    let events = Vec::from_iter(Parser::new(&text));
    let block = |pair: &[Event<'_>]| match pair {
        [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))), Event::Text(code)] => {
            Some((language.to_string(), code.to_string()))
        }
        _ => None,
    };
    events.windows(2).filter_map(block).collect()
}

/// Saves each block that names a file, runs each `sh` block, and looks for each `text` block in the output.
fn follow(page: &str) {
    let project = Project::new("");
    std::fs::remove_file(project.path().join("main.tf")).unwrap();
    let folder = Path::new(env!("CARGO_BIN_EXE_tfrepro")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let mut last = None::<Ran>;
    let mut checked = 0;
    for (language, code) in blocks(page) {
        match language.as_str() {
            "hcl" => {
                if let Some(name) = code.lines().next().and_then(|first| first.strip_prefix("# ")) {
                    project.write(name, &code);
                }
            }
            "sh" => {
                let ran = Ran::of(project.around("sh", &["-ec", &code]).env("PATH", &path));
                ran.exits(0);
                last = Some(ran);
            }
            "text" => {
                for line in code.lines() {
                    last.as_ref().unwrap().says(line);
                }
                checked += 1;
            }
            _ => {
                if let Some(name) = language.strip_prefix("markdown ") {
                    project.write(name, &code);
                }
            }
        }
    }
    assert!(checked > 0, "{page} shows no output");
}

#[test]
fn the_page_on_bug_reports_takes_a_report_in_and_sends_a_bundle_and_a_test_out() {
    follow("docs/bug-reports.md");
}

#[test]
fn the_first_scenario_reproduces_its_bug() {
    follow("docs/first-scenario.md");
}

#[test]
fn the_page_on_upgrades_finds_its_change() {
    follow("docs/upgrade.md");
}

#[test]
fn the_page_on_hunting_finds_its_bug() {
    follow("docs/hunt.md");
}

#[test]
fn the_language_page_opens_with_a_scenario_that_gives_both_verdicts() {
    let project = Project::new("");
    let (_, scenario) = blocks("docs/language.md").remove(0);
    let ran = project.write("s.hcl", scenario.replace("../..", env!("CARGO_MANIFEST_DIR"))).run();
    assert_eq!(ran.exits(0).verdicts(), ["reproduced", "correct"]);
}

#[test]
fn the_rust_page_shows_the_example_that_is_run() {
    assert_eq!(blocks("docs/rust.md")[0].1, include_str!("manual/rust_example.rs"));
}
