//! Turns the failure of a plain config into a check that only the same failure meets.

use serde::{Deserialize, Serialize};
use tfrepro_core::hcl;
use tfrepro_core::outcome::Outcome;
use tfrepro_core::plan::{Change, Plan};
use tfrepro_core::value::Value;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Symptom {
    /// A regular expression.
    Error(String),
    Timeout,
    /// Conditions on the plan, any of which shows it.
    Changes(Vec<String>),
}

/// Whether Terraform says that the config uses something that the release lacks.
pub fn is_unsupported(outcome: &Outcome) -> bool {
    const SUMMARIES: &[&str] = &[
        "Unsupported ",
        "Invalid resource type",
        "Invalid data source",
        "Invalid ephemeral resource",
        "Invalid action",
        "Unknown provider function",
        "Missing required argument",
        "Insufficient ",
    ];
    outcome.errors.iter().any(|error| SUMMARIES.iter().any(|summary| error.starts_with(summary)))
}

impl Symptom {
    /// What two runs on one release have in common, which leaves out generated names and ids.
    /// `None` if they did not fail alike.
    pub fn of(first: &Outcome, second: &Outcome) -> Option<Self> {
        match (first.ok, second.ok) {
            _ if first.timed_out || second.timed_out => (first.timed_out == second.timed_out).then_some(Self::Timeout),
            (false, false) => common_error(first, second).map(Self::Error),
            (true, true) => {
                let conditions = common_changes(first.plan.as_ref()?, second.plan.as_ref()?);
                (!conditions.is_empty()).then_some(Self::Changes(conditions))
            }
            _ => None,
        }
    }

    pub fn expression(&self) -> String {
        match self {
            Self::Error(pattern) => format!("!ok && can(regex({}, error))", hcl::string(pattern)),
            Self::Timeout => "timed_out".to_owned(),
            Self::Changes(conditions) => match &conditions[..] {
                [only] => only.clone(),
                _ => format!(
                    "anytrue([\n{}    ])",
                    conditions.iter().map(|one| format!("      try({one}, false),\n")).collect::<String>()
                ),
            },
        }
    }
}

/// The words that tell one failure from another: a panic's first line, or a diagnostic from AWS's error code
/// on, because releases reword what comes before that.
fn gist<'a>(error: &'a str, outcome: &Outcome) -> Vec<&'a str> {
    let error = error.lines().find(|line| line.starts_with("panic:")).unwrap_or(error);
    let error = error.split("This is a bug in the provider").next().unwrap_or(error);
    let codes = outcome.calls.iter().filter(|call| call.error.starts_with(char::is_alphabetic));
    let words = match codes.filter_map(|call| error.find(&format!("{}: ", call.error))).min() {
        Some(start) => error[start..].lines().next().unwrap_or_default(),
        None => error,
    };
    let mut words = Vec::from_iter(words.split_whitespace());
    words.pop_if(|last| last.starts_with('(') && (last.contains(".tf:") || last.contains(".tf.json:")));
    words
}

fn common_error(first: &Outcome, second: &Outcome) -> Option<String> {
    const HEAD: usize = 3;
    const TAIL: usize = 12;
    let words = gist(first.errors.iter().find(|error| error.contains("\npanic:")).or(first.errors.first())?, first);
    let agreement = |other: &Vec<&str>| words.iter().zip(other).filter(|(ours, theirs)| ours == theirs).count();
    let others = second.errors.iter().map(|error| gist(error, second)).filter(|other| other.len() == words.len());
    let nearest = others.max_by_key(agreement).filter(|other| agreement(other) * 2 > words.len())?;
    let pattern = |(ours, theirs): (&&str, &str)| if *ours == theirs { regex::escape(ours) } else { r"\S+".to_owned() };
    let patterns = Vec::from_iter(words.iter().zip(nearest).map(pattern));
    // A long message names its kind first and its cause last.
    Some(match patterns.len().checked_sub(TAIL).filter(|start| *start > 2 * HEAD) {
        Some(start) => format!("{}(?s:.*){}", patterns[..HEAD].join(r"\s+"), patterns[start..].join(r"\s+")),
        None => patterns.join(r"\s+"),
    })
}

fn common_changes(first: &Plan, second: &Plan) -> Vec<String> {
    let mut conditions = Vec::new();
    for (field, ours, theirs) in
        [("changes", &first.changes, &second.changes), ("outputs", &first.outputs, &second.outputs)]
    {
        // Outputs and deferred reads follow from a resource's change, and from unrelated ones too.
        let has_cause = ours.values().any(|change| !change.is_idle() && change.action != "read");
        for (name, change) in
            ours.iter().filter(|(_, change)| !(change.is_idle() || has_cause && change.action == "read"))
        {
            let again = theirs.get(name).filter(|again| again.action == change.action);
            conditions.extend(
                again.and_then(|again| condition(&format!("plan.{field}[{}]", hcl::string(name)), change, again)),
            );
        }
        if has_cause {
            break;
        }
    }
    conditions
}

fn condition(path: &str, change: &Change, again: &Change) -> Option<String> {
    let (causes, repeated) = (change.causes(), again.causes());
    let field = if change.replace_paths.is_empty() { "changed" } else { "replace_paths" };
    match &Vec::from_iter(causes.iter().filter(|cause| repeated.contains(cause)))[..] {
        [] => (causes.is_empty() && change.action != "no-op")
            .then(|| format!("{path}.action == {}", hcl::string(&change.action))),
        [only] => Some(format!("contains({path}.{field}, {})", hcl::string(only))),
        several => {
            let list = hcl::literal(&Value::list(several.iter().copied()));
            Some(format!("length(setintersection({path}.{field}, {list})) > 0"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failed(error: &str) -> Outcome {
        Outcome { errors: error.lines().map(str::to_owned).collect(), ..Outcome::default() }
    }

    #[test]
    fn generated_names_become_wildcards_whatever_the_order_of_errors() {
        let first = failed("creating queue (tf-81): the name [x] is taken (main.tf:3)\nanother failure");
        let second = failed("another failure\ncreating queue (tf-27): the name [x] is taken (main.tf:3)");
        let pattern = r"creating queue \S+ the name \[x\] is taken".replace(' ', r"\s+");
        assert_eq!(Symptom::of(&first, &second), Some(Symptom::Error(pattern)));
    }

    #[test]
    fn unlike_failures_give_no_symptom() {
        assert_eq!(Symptom::of(&failed("the name is taken"), &failed("the zone does not")), None);
        assert_eq!(Symptom::of(&failed("the name is taken"), &Outcome::succeeded()), None);
    }
}
