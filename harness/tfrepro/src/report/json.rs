//! The documents of `--json`. Fields may be added, never renamed or removed.

use std::time::Duration;

use serde_json::{Value as Json, json};
use tfrepro_core::expr::Trace;
use tfrepro_core::scenario::CheckReport;
use tfrepro_core::source::Mistake;
use tfrepro_core::timings::PART_NAMES;
use tfrepro_core::verdict::{Ruling, Standing};

use crate::run::{RunResult, StepResult};

const FORMAT_VERSION: u32 = 1;

/// Puts `format_version` in front of the fields of an object.
pub fn document(fields: Json) -> String {
    let fields = fields.as_object().into_iter().flatten().map(|(name, value)| (name.clone(), value.clone()));
    format!(
        "{:#}\n",
        std::iter::once(("format_version".to_owned(), FORMAT_VERSION.into())).chain(fields).collect::<Json>()
    )
}

pub fn run(results: &[RunResult], mistakes: &[Mistake]) -> String {
    let mistakes = mistakes.iter().chain(results.iter().flat_map(|result| &result.mistake));
    let (skipped, ran): (Vec<_>, Vec<_>) = results.iter().partition(|result| result.is_skipped());
    let name = |result: &RunResult| json!({ "scenario": result.job.loaded.path().to_string_lossy(), "provider": result.scenario().subject.name.value, "version": result.version() });
    document(json!({
        "results": ran.into_iter().map(result).collect::<Json>(),
        "skipped": skipped.into_iter().map(name).collect::<Json>(),
        "mistakes": mistakes.map(mistake).collect::<Json>(),
    }))
}

pub fn mistake(mistake: &Mistake) -> Json {
    json!({
        "file": mistake.at.as_ref().map(|at| at.source.path.to_string_lossy()),
        "line": mistake.at.as_ref().map(|at| at.line()),
        "message": mistake.message,
        "help": mistake.help,
    })
}

fn seconds(duration: Duration) -> f64 {
    duration.as_millis() as f64 / 1000.0
}

fn result(result: &RunResult) -> Json {
    let scenario = result.scenario();
    json!({
        "scenario": scenario.source.path.to_string_lossy(),
        "title": scenario.title,
        "issue": scenario.issue,
        "provider": scenario.subject.name.value,
        "version": result.version(),
        "source": result.tools.provider_source,
        "terraform": result.tools.terraform_version,
        "verdict": result.verdict,
        "as_expected": result.standing == Standing::AsExpected,
        "standing": result.standing,
        "cause": result.cause,
        "attempts": result.attempts,
        "attempts_reproduced": result.symptoms,
        "modelled": result.modelled.iter().map(|behaviour| behaviour.name.as_str()).collect::<Json>(),
        "shrugged_off": result.shrugged_off(),
        "notes": result.notes,
        "kept": result.kept.as_ref().map(|kept| kept.config.to_string_lossy()),
        "seconds": seconds(result.duration()),
        "timings": PART_NAMES.into_iter().zip(result.timings.map(seconds)).collect::<Json>(),
        "steps": result.steps.iter().map(step).collect::<Json>(),
    })
}

fn step(step: &StepResult) -> Json {
    let (result, cause) = match &step.ruling {
        Ruling::Clear => ("ok", None),
        Ruling::Symptom => ("reproduced", None),
        Ruling::Undecided(cause) | Ruling::Broken(cause) => ("inconclusive", Some(cause)),
    };
    json!({
        "kind": step.keyword.text(),
        "label": step.label,
        "line": step.keyword.line(),
        "result": result,
        "cause": cause,
        "ok": step.outcome.ok,
        "error": step.outcome.error,
        "warnings": step.outcome.warnings,
        "timed_out": step.outcome.timed_out,
        "actions": step.outcome.actions,
        "calls": step.outcome.calls,
        "checks": step.checks.iter().map(check).collect::<Json>(),
        "seconds": seconds(step.duration),
    })
}

fn check(report: &CheckReport) -> Json {
    json!({
        "kind": report.check.keyword.text(),
        "line": report.check.keyword.line(),
        "result": report.result,
        "that": report.that.truth(),
        "symptom": report.symptom.as_ref().and_then(Trace::truth),
        "message": report.message,
    })
}
