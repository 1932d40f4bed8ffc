//! Reads Terraform's `-json` stream, and tells a provider's failure from trouble on our side.

use std::collections::BTreeSet;

use serde::Deserialize;
use tfrepro_core::outcome::Outcome;

use crate::process::{Ending, Finished};

#[derive(Deserialize)]
struct Message {
    #[serde(rename = "@message")]
    text: String,
    #[serde(rename = "type")]
    kind: Option<String>,
    diagnostic: Option<Diagnostic>,
    change: Option<PlannedChange>,
}

#[derive(Deserialize)]
struct Diagnostic {
    severity: String,
    summary: String,
    #[serde(default)]
    detail: String,
    range: Option<Range>,
}

#[derive(Deserialize)]
struct Range {
    filename: String,
    start: Position,
}

#[derive(Deserialize)]
struct Position {
    line: usize,
}

#[derive(Deserialize)]
struct PlannedChange {
    resource: Resource,
    action: String,
}

#[derive(Deserialize)]
struct Resource {
    addr: String,
}

impl Diagnostic {
    fn text(&self) -> String {
        let detail = if self.detail.is_empty() { String::new() } else { format!(": {}", self.detail.trim_end()) };
        let place = self.range.as_ref().map(|range| format!(" ({}:{})", range.filename, range.start.line));
        format!("{}{detail}{}", self.summary.trim_end(), place.unwrap_or_default())
    }
}

const INTERRUPTED: &str = "Interrupt received";

/// What Terraform says when a provider's process is gone, for whatever reason.
const PROVIDER_LOST: &[&str] = &[
    "Plugin did not respond",
    "Plugin error",
    "The plugin.(*GRPCProvider)",
    "The plugin6.(*GRPCProvider)",
    "rpc error: code = Unavailable",
    "plugin exited",
    "plugin process exited",
];
const PROVIDER_NOT_STARTED: &[&str] = &["Failed to load plugin schemas", "failed to instantiate provider"];
/// Terraform finds these by itself, so none can be a provider's doing.
const INVALID_CONFIG: &[&str] =
    &["Reference to undeclared", "No value for required variable", "Configuration for import target does not exist"];
const OUT_OF_RESOURCES: &[&str] = &[
    "no space left on device",
    "disk quota exceeded",
    "read-only file system",
    "too many open files",
    "cannot allocate memory",
    "fatal error: out of memory",
    "fatal error: runtime: out of memory",
];

/// Adds one command's messages to the outcome of its step.
pub fn absorb(outcome: &mut Outcome, finished: &Finished) {
    outcome.troubles.extend(finished.trouble.clone());
    let (mut errors, mut warnings) = (Vec::new(), BTreeSet::from_iter(outcome.warnings.clone()));
    let mut interrupted = false;
    for line in String::from_utf8_lossy(&finished.stdout).lines() {
        let Ok(message) = serde_json::from_str::<Message>(line) else {
            errors.push(line.to_owned());
            continue;
        };
        match (message.diagnostic, message.change) {
            (Some(diagnostic), _) if diagnostic.severity == "error" => errors.push(diagnostic.text()),
            (Some(warning), _) if warnings.insert(warning.text()) => outcome.warnings.push(warning.text()),
            (None, Some(change)) if message.kind.as_deref() == Some("planned_change") => {
                let action = if change.action == "remove" { "forget".to_owned() } else { change.action };
                outcome.actions.entry(change.resource.addr).or_insert(action);
            }
            _ => interrupted |= message.text.trim_start().starts_with(INTERRUPTED),
        }
    }
    conclude(outcome, finished.ending, errors, &finished.stderr, interrupted);
}

fn conclude(outcome: &mut Outcome, ending: Ending, mut errors: Vec<String>, stderr: &str, interrupted: bool) {
    outcome.ok = ending == Ending::Succeeded;
    outcome.timed_out = ending == Ending::TimedOut;
    outcome.was_stopped = interrupted || !matches!(ending, Ending::Succeeded | Ending::Failed);
    if outcome.ok {
        return;
    }
    errors.extend((!stderr.trim().is_empty()).then(|| stderr.trim().to_owned()));
    outcome.error = errors.join("\n");
    outcome.errors = errors;
    outcome.troubles.extend(match ending {
        Ending::Killed(signal) => Some(format!("Terraform was killed by signal {signal}")),
        Ending::Failed if interrupted => Some("Terraform was interrupted from outside".to_owned()),
        Ending::Failed => trouble_in(&outcome.error),
        Ending::Cancelled => Some("the run was interrupted".to_owned()),
        Ending::Succeeded | Ending::TimedOut => None,
    });
}

/// Like [`absorb`], for a command that has no `-json`, and so wraps its errors at 78 columns.
pub fn absorb_text(outcome: &mut Outcome, finished: Finished) {
    let stack = finished.stderr.find("Stack trace from the ").unwrap_or(finished.stderr.len());
    let (prose, stack) = finished.stderr.split_at(stack);
    let paragraphs: Vec<_> = prose
        .split("\n\n")
        .map(|paragraph| paragraph.trim().trim_start_matches("Error: ").replace('\n', " "))
        .collect();
    let stdout = String::from_utf8_lossy(&finished.stdout);
    let warnings =
        stdout.split("\nWarning: ").skip(1).map(|warning| warning.split_whitespace().collect::<Vec<_>>().join(" "));
    outcome.warnings.extend(warnings);
    outcome.troubles.extend(finished.trouble.clone());
    let interrupted = stdout.lines().any(|line| line.starts_with(INTERRUPTED));
    conclude(outcome, finished.ending, Vec::new(), &(paragraphs.join("\n") + stack), interrupted);
}

fn trouble_in(error: &str) -> Option<String> {
    let lower = error.to_lowercase();
    let mentions =
        |phrases: &[&'static str]| phrases.iter().copied().find(|phrase| lower.contains(&phrase.to_lowercase()));
    let panicked = error.lines().any(|line| line.starts_with("panic:") || line.starts_with("fatal error:"));
    if let Some(shortage) = mentions(OUT_OF_RESOURCES) {
        Some(format!("this machine ran short: {shortage}"))
    } else if error.trim().is_empty() {
        Some("Terraform failed without a message".to_owned())
    } else if mentions(INVALID_CONFIG).is_some() {
        Some(format!("the config is not valid: {}", error.lines().next().unwrap_or_default()))
    } else if panicked {
        None
    } else if lower.contains("incompatible api version") {
        Some("a provider release is too old for Terraform 1.0 and later: it predates plugin protocol 5".to_owned())
    } else if mentions(PROVIDER_NOT_STARTED).is_some() {
        Some(format!(
            "Terraform could not start a provider: {}",
            error.split_whitespace().collect::<Vec<_>>().join(" ")
        ))
    } else {
        mentions(PROVIDER_LOST).map(|_| "a provider's process ended without a panic, as when it is killed".to_owned())
    }
}
