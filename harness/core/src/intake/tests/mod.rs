mod checks;
mod configs;
mod releases;
mod stand_ins;
mod steps;

use super::*;
use crate::scenario::Scenario;

const FORM: &str = include_str!("../../../../../tests/fixtures/report.md");
const QUEUE: &str = "resource \"aws_sqs_queue\" \"q\" {\n  name          = \"jobs\"\n  delay_seconds = 10\n}\n";

fn read(text: &str) -> Report {
    Report::read(text, None).unwrap()
}

fn fenced(code: &str) -> String {
    format!("```\n{code}```\n")
}

/// A report about one queue, with more under its headings.
fn report_with(rest: &str) -> Report {
    read(&format!("A queue is wrong\n\n### Terraform Configuration Files\n\n{}\n{rest}", fenced(QUEUE)))
}

fn file(report: &Report, name: &str) -> String {
    String::from_utf8(report.files[Path::new(name)].clone()).unwrap()
}

fn code_of(text: &str) -> String {
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with('#'));
    Vec::from_iter(lines.flat_map(str::split_whitespace)).join(" ")
}

/// On one line, without comments. Steps with no gap must load, with their configs.
fn steps(report: &Report) -> String {
    let text = report.script.render(Path::new("/c"));
    if !report.script.has_gaps() {
        let in_folder = |(path, content): (&PathBuf, &Vec<u8>)| {
            (Path::new("/c").join(path), String::from_utf8_lossy(content).into())
        };
        let files: Arc<dyn crate::files::Files> = Arc::new(InMemory(report.files.iter().map(in_folder).collect()));
        let scenario = Scenario::parse(&Source::new("/c/s.hcl", format!("provider \"aws\" {{}}\n{text}")));
        scenario
            .unwrap_or_else(|mistakes| panic!("{}\n{text}", mistakes[0]))
            .load_configs(&mut crate::config::Library::new(files, None))
            .unwrap();
    }
    code_of(&text)
}

#[track_caller]
fn assert_has(text: &str, piece: &str) {
    assert!(text.contains(piece), "no {piece:?} in:\n{text}");
}

fn symptom_for(output: &str) -> String {
    let steps = steps(&report_with(&format!("### Actual Behavior\n\nIt fails:\n\n{}", fenced(output))));
    steps.split("symptom = ").nth(1).unwrap().split(" } }").next().unwrap().to_owned()
}
