//! Reads Terraform's `-json` stream, and tells a provider's failure from trouble on our side.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::Deserialize;
use tfrepro_core::outcome::{Outcome, PROVIDER_STACK};

use crate::process::{Ending, Finished};

#[derive(Deserialize)]
struct Message {
    #[serde(rename = "@message")]
    text: String,
    #[serde(rename = "type")]
    kind: Option<String>,
    diagnostic: Option<Diagnostic>,
    /// A planned change, or the progress of an apply.
    #[serde(alias = "hook")]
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
    #[serde(default)]
    resource: Resource,
    #[serde(default)]
    action: serde_json::Value,
}

#[derive(Default, Deserialize)]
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
const INVALID_CONFIG: &[&str] = &[
    "Reference to undeclared",
    "No value for required variable",
    "Configuration for import target does not exist",
    "Variables not allowed",
    "Function calls not allowed",
    "Invalid value for input variable",
];
const OUT_OF_RESOURCES: &[&str] = &[
    "no space left on device",
    "disk quota exceeded",
    "read-only file system",
    "too many open files",
    "cannot allocate memory",
    "fatal error: out of memory",
    "fatal error: runtime: out of memory",
    "failed to reserve page summary memory",
    "failed to create new OS thread",
    "pthread_create failed",
];
/// How `local-exec` words the death of its shell, or of the shell's child.
const PROVISIONER_KILLED: &[&str] = &["': signal: ", "': exit status 137", "': exit status 143"];

/// Adds one command's messages to the outcome of its step.
pub fn absorb(outcome: &mut Outcome, finished: &Finished) {
    let (mut errors, mut warnings) = (Vec::new(), BTreeSet::from_iter(outcome.warnings.clone()));
    let (mut interrupted, mut first_error) = (false, None);
    for line in String::from_utf8_lossy(&finished.stdout).lines() {
        let Ok(message) = serde_json::from_str::<Message>(line) else {
            errors.push(line.to_owned());
            continue;
        };
        match (message.diagnostic, message.change) {
            (Some(diagnostic), _) if diagnostic.severity == "error" => {
                first_error.get_or_insert_with(|| diagnostic.text());
                errors.push(diagnostic.text());
            }
            (Some(warning), _) if warnings.insert(warning.text()) => outcome.warnings.push(warning.text()),
            (None, Some(PlannedChange { resource, action })) => {
                match (message.kind.as_deref(), action.as_str().unwrap_or_default()) {
                    // A deposed object's deletion has the address of the live one, whose action it must not hide.
                    (Some("planned_change"), "delete") => {
                        _ = outcome.actions.entry(resource.addr).or_insert("delete".to_owned())
                    }
                    (Some("planned_change"), "remove") => {
                        _ = outcome.actions.insert(resource.addr, "forget".to_owned())
                    }
                    (Some("planned_change"), action) => _ = outcome.actions.insert(resource.addr, action.to_owned()),
                    (Some("apply_start"), "create") => _ = outcome.begun.insert(resource.addr),
                    (Some("apply_complete"), "delete") => _ = outcome.deleted.insert(resource.addr),
                    _ => {}
                }
            }
            _ => interrupted |= message.text.trim_start().starts_with(INTERRUPTED),
        }
    }
    // It does so for a variables file that it cannot read, and plans without that file.
    let overlooked = first_error.filter(|_| finished.ending == Ending::Succeeded);
    let overlooked = overlooked.map(|error| format!("Terraform went on after an error: {error}"));
    let troubles = finished.trouble.clone().into_iter().chain(overlooked).collect();
    conclude(outcome, finished.ending, troubles, errors, &finished.stderr, interrupted);
}

/// With any `troubles`, even a success is no evidence: cut messages held the warnings and the planned actions.
fn conclude(
    outcome: &mut Outcome,
    ending: Ending,
    troubles: Vec<String>,
    mut errors: Vec<String>,
    stderr: &str,
    interrupted: bool,
) {
    let ending = if ending == Ending::Succeeded && !troubles.is_empty() { Ending::Failed } else { ending };
    outcome.troubles.extend(troubles);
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
        Ending::TimedOut => trouble_before_timeout(&outcome.error),
        Ending::Succeeded => None,
    });
}

/// Like [`absorb`], for a command that has no `-json`, and so wraps its errors at 78 columns.
pub fn absorb_text(outcome: &mut Outcome, finished: Finished) {
    let stack = finished.stderr.find(PROVIDER_STACK).unwrap_or(finished.stderr.len());
    let (prose, stack) = finished.stderr.split_at(stack);
    let paragraphs: Vec<_> = prose
        .split("\n\n")
        .map(|paragraph| paragraph.trim().trim_start_matches("Error: ").replace('\n', " "))
        .collect();
    let stdout = String::from_utf8_lossy(&finished.stdout);
    let warnings = stdout.split("\nWarning: ").skip(1).map(|warning| warning.split_whitespace().join(" "));
    outcome.warnings.extend(warnings);
    let interrupted = stdout.lines().any(|line| line.starts_with(INTERRUPTED));
    conclude(
        outcome,
        finished.ending,
        Vec::from_iter(finished.trouble),
        Vec::new(),
        &(paragraphs.join("\n") + stack),
        interrupted,
    );
}

/// Our own interruption leaves errors too, of cancelled requests and killed provisioners. These it cannot cause.
fn trouble_before_timeout(error: &str) -> Option<String> {
    let signs = OUT_OF_RESOURCES.iter().chain(&["Plugin did not respond", "code = Unavailable"]);
    let is_a_sign = |line: &&str| signs.clone().any(|sign| line.to_lowercase().contains(&sign.to_lowercase()));
    error.lines().find(is_a_sign).filter(|_| !error.contains(PROVIDER_STACK)).and_then(trouble_in)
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
    } else if error.contains("\" as a plan file") {
        Some("Terraform could not read the plan that it had saved; the disk may have been full".to_owned())
    } else if lower.contains("provisioner error") && mentions(PROVISIONER_KILLED).is_some() {
        Some("a provisioner was killed".to_owned())
    } else if mentions(INVALID_CONFIG).is_some() {
        Some(format!("the config is not valid: {}", error.lines().next().unwrap_or_default()))
    } else if panicked || (lower.contains("code = unknown") && !lower.contains("did not respond")) {
        // The second is an error from a provider that is alive.
        None
    } else if lower.contains("incompatible api version") {
        Some("a provider release is too old for Terraform 1.0 and later: it predates plugin protocol 5".to_owned())
    } else if mentions(PROVIDER_NOT_STARTED).is_some() {
        Some(format!("Terraform could not start a provider: {}", error.split_whitespace().join(" ")))
    } else {
        mentions(PROVIDER_LOST).map(|_| "a provider's process ended without a panic, as when it is killed".to_owned())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn outcome_of(ending: Ending, messages: &[serde_json::Value]) -> Outcome {
        let stdout = String::from_iter(messages.iter().map(|message| format!("{message}\n"))).into_bytes();
        let mut outcome = Outcome::default();
        absorb(&mut outcome, &Finished { ending, stdout, stderr: String::new(), trouble: None });
        outcome
    }

    #[test]
    fn a_deposed_object_hides_no_action_in_either_order() {
        let change = |action| json!({ "@message": "", "type": "planned_change", "change": { "resource": { "addr": "a.b" }, "action": action } });
        for actions in [["delete", "update"], ["update", "delete"]] {
            assert_eq!(outcome_of(Ending::Succeeded, &actions.map(change)).actions["a.b"], "update");
        }
    }

    #[test]
    fn a_timeout_hides_no_lost_provider_and_its_own_cancellations_are_no_trouble() {
        let troubles = |summary: &str| {
            let diagnostic =
                json!({ "severity": "error", "summary": summary, "detail": "The plugin.(*GRPCProvider).ReadResource" });
            outcome_of(Ending::TimedOut, &[json!({ "@message": "", "diagnostic": diagnostic })]).troubles.len()
        };
        assert_eq!((troubles("Request cancelled"), troubles("Plugin did not respond")), (0, 1));
    }

    #[test]
    fn an_error_from_a_living_provider_is_evidence() {
        let troubles = |code: &str| {
            let detail = format!(
                "The plugin returned an unexpected error from plugin.(*GRPCProvider).ReadResource: rpc error: code = {code} desc = x"
            );
            let diagnostic = json!({ "severity": "error", "summary": "Plugin error", "detail": detail });
            outcome_of(Ending::Failed, &[json!({ "@message": "", "diagnostic": diagnostic })]).troubles.len()
        };
        assert_eq!((troubles("Unknown"), troubles("Internal")), (0, 1));
    }
}
