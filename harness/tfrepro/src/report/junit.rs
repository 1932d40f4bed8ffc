//! JUnit XML: a suite for each scenario and a case for each run.

use std::path::Path;

use anyhow::{Context, Result};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use tfrepro_core::verdict::Verdict;

use super::{evidence, summary, without_colour};
use crate::run::RunResult;

pub fn write(path: &Path, results: &[RunResult]) -> Result<()> {
    let mut report = Report::new("tfrepro");
    for runs in results.chunk_by(|a, b| a.job.loaded.path() == b.job.loaded.path()) {
        let mut suite = TestSuite::new(runs[0].job.loaded.path().display().to_string());
        suite.add_test_cases(runs.iter().map(case)).set_time(runs.iter().map(RunResult::duration).sum());
        report.add_test_suite(suite);
    }
    let xml = report.to_string()?;
    let written = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(path, xml));
    written.with_context(|| format!("cannot write the JUnit report to {}", path.display()))
}

fn case(result: &RunResult) -> TestCase {
    let evidence = without_colour(&evidence::render(result));
    let mut status = match result.verdict {
        _ if result.is_skipped() => TestCaseStatus::skipped(),
        _ if result.passed() => TestCaseStatus::success(),
        Verdict::Inconclusive => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status.set_type(result.verdict.to_string()).set_message(summary::standing(result)).set_description(evidence.trim());
    let scenario = result.scenario();
    let terraform =
        result.tools.terraform_version.as_ref().map(|version| format!(", terraform {version}")).unwrap_or_default();
    let mut case = TestCase::new(format!("{} {}{terraform}", scenario.subject.name.value, result.version()), status);
    case.set_classname(scenario.source.path.display().to_string()).set_time(result.duration());
    if result.is_skipped() {
        return case;
    }
    case.add_property(("verdict".to_owned(), result.verdict.to_string()));
    case.set_system_out(format!(
        "{}: {}\n{}\n{evidence}",
        scenario.title,
        summary::verdict(result),
        summary::remarks(result).join("\n")
    ));
    case
}
