//! Gives a draft its checks, from what the report quotes or says plainly. With neither, it leaves a gap.

use std::cmp::Reverse;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::errors::{self, QuotedError};
use super::lines::{Line, Section};
use super::plans::{self, QuotedChange};
use super::script::{Script, Step, check};
use super::{Outline, complaints, faults, guess};
use crate::config::sources::UNSETTLED_FUNCTIONS;
use crate::hcl;
use crate::hunt::readings::word_pattern;
use crate::regexes::pattern;
use crate::signature::Signature;

static WHILE_DELETING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(?:error )?(?:deleting|destroying)|^(?:error )?waiting for [^:]* delet"));
static WHILE_UPDATING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^(?:error )?(?:updating|modifying)"));

/// `affected` is the type that the report is about.
pub fn add(script: &mut Script, lines: &[Line], config: &Outline, affected: Option<&str>, remarks: &mut Vec<String>) {
    let errors = errors::find(lines);
    let faults = faults::find(lines, &errors);
    if !faults.is_empty() {
        remarks.push(
            "AWS refused a call, which the emulator may take; the scenario has a `fault` for that in a comment".into(),
        );
    }
    script.steps.splice(..0, faults.iter().map(|fault| Step::new("", fault.as_comment())));

    let mut telling = Vec::from_iter(errors.iter().map(|error| (error, error.pieces(&config.text))));
    telling.retain(|(_, pieces)| !pieces.is_empty());
    // The first error may be quoted again, and more fully.
    let first_piece = telling.first().map(|(_, pieces)| pieces[0].clone());
    telling.retain(|(_, pieces)| pieces.first() == first_piece.as_ref());
    if let Some((error, pieces)) = telling.into_iter().min_by_key(|(_, pieces)| Reverse(pieces.len())) {
        return expect_no_error(script, error, pieces);
    }
    let mut changes = plans::find(lines);
    changes.sort_by_key(|change| {
        ["replace", "update", "delete", "create"].iter().position(|action| *action == change.action)
    });
    changes.extend(affected.and_then(|type_name| plans::told_in_title(lines, type_name, config)));
    let quoted = changes.iter().find_map(|change| Some((change, config.instance_for(&change.address)?)));
    if let Some((change, address)) = &quoted
        && let Some((target, value)) = change.implied_edit(address, config)
        && !script.steps.iter().any(Step::edits_the_config)
    {
        let applied = script.steps.iter().position(|step| step.keyword == "apply");
        script.steps.truncate(applied.map_or(0, |place| place + 1));
        if applied.is_none() {
            script.steps.push(Step::new("apply", String::new()));
        }
        script.steps.push(
            Step::new("mutate", guess("", change.line, "the quoted plan comes after this edit."))
                .setting(&target, &value),
        );
        script.steps.push(Step::new("apply", String::new()));
    }
    let is_checked = quoted.is_some_and(|(change, address)| check_plan(script, change, &address, lines, config));
    if is_checked || check_empty_plan(script, lines) || check_warning(script, lines, config) {
        return;
    }
    if let Some(type_name) = affected
        && (check_settles(script, lines, config, type_name) || check_sent(script, lines, config, type_name))
    {
        return;
    }

    if script.steps.iter().filter(|step| step.runs_terraform()).count() == 1 && script.has("apply") {
        script.steps.push(Step::new("plan", String::new()));
    }
    script.leave_the_check_open();
    remarks
        .push("the report quotes no error, and no plan that is plainly wrong, so the check is yours to write".into());
}

/// A report seldom says which command failed, so each one is checked.
fn expect_no_error(script: &mut Script, error: &QuotedError, pieces: Vec<String>) {
    if !script.has("apply") {
        script.steps.push(Step::new("apply", guess("", error.line, "the error may need something to exist.")));
    }
    let is_edited = script.steps.iter().any(Step::edits_the_config);
    if WHILE_UPDATING.is_match(&error.text) && !is_edited {
        script.steps.push(Step::unknown_edit(guess(
            "",
            error.line,
            "the error comes from an update. Say what changes.",
        )));
        script.steps.push(Step::new("apply", String::new()));
    }
    if WHILE_DELETING.is_match(&error.text) && !script.has("destroy") {
        script.steps.push(Step::new("destroy", guess("", error.line, "the error comes from a deletion.")));
    }
    if script.last_command().is_some_and(|step| step.keyword == "apply") {
        script.steps.push(Step::new("plan", guess("", error.line, "the error may come from a later refresh.")));
    }

    if error.text.contains("timeout while waiting") {
        script.allow_hours();
    }

    let symptom = Signature { pieces, words: String::new() }.as_symptom();
    let mark = guess("    ", error.line, "this error is the bug.");
    script.check_each_command(&check("expect", &mark, "ok", Some(&symptom)));
}

/// False if the plan does not tell what is wrong.
fn check_plan(script: &mut Script, change: &QuotedChange, address: &str, lines: &[Line], config: &Outline) -> bool {
    if change.action == "delete" && script.has("destroy") {
        return false;
    }
    let action = format!("plan.changes[{}].action", hcl::string(address));
    let may_never_settle = UNSETTLED_FUNCTIONS.iter().any(|name| config.text.contains(&format!("{name}(")));
    let condition = change.as_condition(address);
    let is_prose = |line: &&Line| line.fence.is_none() && line.section != Section::Workaround;
    let is_on_every_plan = lines.iter().filter(is_prose).any(|line| plans::speaks_of_every_plan(&line.text));
    // A change that every plan has does not follow from any step.
    let cause = if is_on_every_plan { None } else { script.last_change() };
    let Some(last_change) = cause else {
        // Any first plan creates.
        if change.action == "create" && !is_on_every_plan {
            return false;
        }
        let Some(step) = step_that_should_plan_nothing(script, change.line) else { return false };
        let mark = guess("    ", change.line, "this change is the bug, since nothing asks for it.");
        // A stated symptom would count even a change that the config's own functions cause.
        let symptom = if may_never_settle { None } else { Some(condition.as_str()) };
        step.checks.push(check("expect", &mark, &format!("{action} == \"no-op\""), symptom));
        return true;
    };

    let Some(step) = script.command_from(last_change) else { return false };
    if change.action == "replace" && expects_no_replacement(lines) && !may_never_settle {
        let mark = guess("    ", change.line, "this replacement is the bug.");
        step.checks.push(check("expect", &mark, &format!("{action} == \"update\""), Some(&condition)));
        return true;
    }
    let mark = guess("    ", change.line, "the reporter's plan had this change.");
    step.checks.push(check("require", &mark, &condition, None));
    false
}

/// For a report that quotes "No changes" as what went wrong after a change.
fn check_empty_plan(script: &mut Script, lines: &[Line]) -> bool {
    let quote =
        lines.iter().find(|line| line.section == Section::Actual && line.text.trim_start().starts_with("No changes. "));
    let changed = script.last_change();
    let (Some(quote), Some(changed)) = (quote, changed) else { return false };
    let Some(step) = script.command_from(changed) else { return false };
    let mark = guess("    ", quote.number, "this empty plan is the bug.");
    step.checks.push(check("expect", &mark, "!plan.empty", Some("plan.empty")));
    true
}

fn check_warning(script: &mut Script, lines: &[Line], config: &Outline) -> bool {
    let Some(warning) = errors::warning(lines) else { return false };
    let pieces = warning.pieces(&config.text);
    if pieces.is_empty() {
        return false;
    }
    let has_pieces = pieces.iter().map(|piece| format!("strcontains(warning, {})", hcl::string(piece))).join(" && ");
    let is_given = format!("anytrue([for warning in warnings : {has_pieces}])");
    let mark = guess("    ", warning.line, "this warning is the bug.");
    script.check_each_command(&check("expect", &mark, &format!("!{is_given}"), None));
    true
}

/// For a report that says the plan should be empty, and does not quote it.
fn check_settles(script: &mut Script, lines: &[Line], config: &Outline, type_name: &str) -> bool {
    // After an edit, "no change" may be about that edit.
    if script.last_change().is_some() {
        return false;
    }
    let Some(line) = complaints::never_settles(lines) else { return false };
    let mut conditions = Vec::new();
    for (own_type, name) in config.resources() {
        if own_type == type_name
            && let Some(address) = config.instance_for(&format!("{type_name}.{name}"))
        {
            conditions.push(format!("plan.changes[{}].action == \"no-op\"", hcl::string(&address)));
        }
    }
    if conditions.is_empty() {
        return false;
    }
    let Some(step) = step_that_should_plan_nothing(script, line) else { return false };
    // With no symptom stated, a change that the emulator may have caused gives no verdict.
    let mark = guess("    ", line, "any change is the bug, since nothing asks for it.");
    step.checks.push(check("expect", &mark, &conditions.join(" && "), None));
    true
}

/// For a title that says an argument has no effect.
fn check_sent(script: &mut Script, lines: &[Line], config: &Outline, type_name: &str) -> bool {
    if script.last_change().is_some() || script.upgrade().is_some() {
        return false;
    }
    let Some(ignored) = complaints::ignored_argument(lines, config, type_name) else { return false };
    let Some(step) = script.steps.iter_mut().find(|step| step.keyword == "apply") else { return false };
    let word = hcl::string(&format!("(?i){}", word_pattern(&ignored.value)));
    let is_sent = format!("anytrue([for call in calls : can(regex({word}, jsonencode(call.input)))])");
    let mark = guess("    ", ignored.line, &format!("the bug is that no call has the value of {}.", ignored.name));
    step.checks.push(check("expect", &mark, &is_sent, None));
    true
}

fn expects_no_replacement(lines: &[Line]) -> bool {
    static UNWANTED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)in[ -]place|(?:not|n't|without|no|unnecessar\w+|needless\w*|forces?|forcing|causes?|triggers?) (?:\w+ ){0,3}(?:replac|re-?creat|destroy|new resource)",
        )
    });
    let tells_the_bug =
        |line: &&Line| line.fence.is_none() && [Section::Opening, Section::Expected].contains(&line.section);
    lines.iter().filter(tells_the_bug).any(|line| UNWANTED.is_match(&line.text) && !line.text.contains("# forces"))
}

/// The step after the last change has been applied, which is added if the report stops short of it.
fn step_that_should_plan_nothing(script: &mut Script, line: usize) -> Option<&mut Step> {
    let start = script.steps.iter().rposition(|step| step.edits_the_config() || step.replaces()).unwrap_or(0);
    if let Some(import) = script.steps.iter().rposition(|step| step.keyword == "import") {
        return Some(&mut script.steps[import]);
    }
    let end = script.steps.iter().position(|step| step.keyword == "destroy").unwrap_or(script.steps.len());
    script.steps.truncate(end.max(start + 1));
    if !script.steps[start..].iter().any(|step| step.keyword == "apply") {
        script.steps.push(Step::new("apply", guess("", line, "the quoted plan comes after an apply.")));
    }

    let applied = start + script.steps[start..].iter().position(|step| step.keyword == "apply")?;
    let upgraded = script.upgrade().unwrap_or(0);
    let is_next =
        |(place, step): (usize, &Step)| place > applied.max(upgraded) && ["plan", "apply"].contains(&step.keyword);
    let next = script.steps.iter().enumerate().position(is_next).unwrap_or(script.steps.len());
    if next == script.steps.len() {
        script.steps.push(Step::new("plan", String::new()));
    }
    Some(&mut script.steps[next])
}
