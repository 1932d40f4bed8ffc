//! Plans and state, and what differs in a change.

mod show_json;

use std::collections::{BTreeMap, BTreeSet};

use crate::path::{AttributePath, Segment};
use crate::secrets::Secrets;
use crate::value::{Fields, Value};

pub const ACTIONS: &[&str] = &["no-op", "create", "read", "update", "replace", "delete", "forget"];

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub changes: BTreeMap<String, Change>,
    pub drift: BTreeMap<String, Change>,
    pub outputs: BTreeMap<String, Change>,
    /// What the plan started from, data sources included.
    pub prior_state: State,
    pub is_refresh_only: bool,
    /// Every value in it that Terraform marks sensitive.
    pub secrets: Secrets,
}

#[derive(Clone, Debug)]
pub struct Change {
    /// One of [`ACTIONS`], or Terraform's own words for an action that we do not know.
    pub action: String,
    pub reason: Option<String>,
    pub previous_address: Option<String>,
    pub importing: bool,
    pub before: Value,
    pub after: Value,
    pub replace_paths: Vec<String>,
    pub unknown: Vec<String>,
    pub sensitive: Vec<String>,
    /// Its causes, once noise has been subtracted from them.
    pub only_at: Option<Vec<String>>,
}

/// One innermost value that a change alters.
pub struct Difference<'a> {
    pub path: String,
    pub before: &'a Value,
    pub after: &'a Value,
}

#[derive(Clone, Debug, Default)]
pub struct State {
    pub resources: Fields,
    pub outputs: Fields,
    pub secrets: Secrets,
}

impl Plan {
    /// Terraform's "No changes": a move or an import counts, and so does drift if the plan only refreshes.
    pub fn is_empty(&self) -> bool {
        if self.is_refresh_only && !self.drift.values().all(Change::is_idle) {
            return false;
        }
        self.changes.values().chain(self.outputs.values()).all(Change::is_idle)
    }

    pub fn to_value(&self) -> Value {
        let by_address = |changes: &BTreeMap<String, Change>| {
            Value::object(changes.iter().map(|(address, change)| (address, change.to_value())))
        };
        Value::object([
            ("changes", by_address(&self.changes)),
            ("drift", by_address(&self.drift)),
            ("outputs", by_address(&self.outputs)),
            ("empty", self.is_empty().into()),
        ])
    }
}

impl Change {
    pub fn is_idle(&self) -> bool {
        self.action == "no-op" && self.previous_address.is_none() && !self.importing
    }

    pub fn differences(&self) -> Vec<Difference<'_>> {
        let mut found = Vec::new();
        compare(&AttributePath::default(), &self.before, &self.after, &mut found);
        found
    }

    /// The paths that bring about an update or a replacement, without those that follow from it.
    pub fn causes(&self) -> Vec<String> {
        if let Some(paths) = &self.only_at {
            return paths
                .iter()
                .filter(|path| self.action == "update" || self.replace_paths.contains(path))
                .cloned()
                .collect();
        }
        if self.action != "update" {
            return self.replace_paths.clone();
        }

        let paths = self.differences().into_iter().map(|difference| difference.path).filter(|path| !path.is_empty());
        let (unknown, known): (Vec<_>, Vec<_>) = paths.partition(|path| is_within(path, &self.unknown));
        if known.is_empty() { unknown } else { known }
    }

    fn to_value(&self) -> Value {
        Value::object([
            ("action", (&self.action).into()),
            ("reason", self.reason.as_ref().into()),
            ("previous_address", self.previous_address.as_ref().into()),
            ("importing", self.importing.into()),
            ("before", self.before.clone()),
            ("after", self.after.clone()),
            ("changed", Value::list(self.differences().into_iter().map(|difference| difference.path))),
            ("replace_paths", Value::list(&self.replace_paths)),
            ("unknown", Value::list(&self.unknown)),
            ("sensitive", Value::list(&self.sensitive)),
        ])
    }
}

/// Whether `path` is one of `outer`, or lies inside one.
pub fn is_within(path: &str, outer: &[String]) -> bool {
    outer.iter().any(|outer| {
        path.strip_prefix(outer.as_str())
            .is_some_and(|rest| outer.is_empty() || rest.is_empty() || rest.starts_with(['.', '[']))
    })
}

fn compare<'a>(path: &AttributePath, before: &'a Value, after: &'a Value, found: &mut Vec<Difference<'a>>) {
    if before == after {
        return;
    }

    let already_found = found.len();
    let side = |value: Option<&'a Value>| value.unwrap_or(&Value::Null);
    match (before, after) {
        (Value::Object(_) | Value::Null, Value::Object(_) | Value::Null) => {
            let keys: BTreeSet<_> =
                [before, after].into_iter().flat_map(Value::as_object).flat_map(Fields::keys).collect();
            for key in keys {
                compare(&path.join(Segment::field(key)), side(before.get(key)), side(after.get(key)), found);
            }
        }
        (Value::List(_) | Value::Null, Value::List(_) | Value::Null) => {
            let before = before.as_list().unwrap_or_default();
            let after = after.as_list().unwrap_or_default();
            for index in 0..before.len().max(after.len()) {
                compare(&path.join(Segment::Index(index)), side(before.get(index)), side(after.get(index)), found);
            }
        }
        _ => {}
    }

    // Nothing inside them differs, so the difference is here.
    if found.len() == already_found {
        found.push(Difference { path: path.to_string(), before, after });
    }
}

#[cfg(test)]
impl Plan {
    /// Each change is an address, and what Terraform's JSON has under `change`.
    pub fn of_changes(changes: &[(&str, serde_json::Value)]) -> Self {
        let entry = |(address, change): &(&str, _)| serde_json::json!({ "address": address, "change": change });
        let plan = serde_json::json!({ "resource_changes": Vec::from_iter(changes.iter().map(entry)) });
        Self::parse(plan.to_string().as_bytes()).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value as Json, json};

    use super::*;

    fn plan(json: Json) -> Plan {
        Plan::parse(json.to_string().as_bytes()).unwrap()
    }

    #[test]
    fn absent_null_and_unknown_stay_apart() {
        let plan = plan(json!({"resource_changes": [{"address": "a.b", "change": {
            "actions": ["create", "delete"],
            "before": {"id": "1", "note": null, "tag": [{"value": "x"}], "tags": null, "ids": ["p"]},
            "after": {"note": null, "tag": [{"value": "y"}], "tags": {"a b": "c"}, "ids": ["p", null]},
            "after_unknown": {"id": true, "tag": [{}], "ids": [false, true]},
            "after_sensitive": {"tag": [{"value": true}]},
            "replace_paths": [["tag", 0, "value"]],
        }}]}));
        let change = &plan.changes["a.b"];
        assert_eq!(change.action, "replace");
        assert!(matches!(change.after.get("id"), Some(Value::Unknown(_))));
        assert_eq!(change.after.get("note"), Some(&Value::Null));
        assert_eq!(change.after.get("other"), None);
        assert_eq!(change.unknown, ["id", "ids[1]"]);
        assert_eq!(change.replace_paths, ["tag[0].value"]);
        assert_eq!(change.sensitive, ["tag[0].value"]);
        let changed: Vec<_> = change.differences().into_iter().map(|difference| difference.path).collect();
        assert_eq!(changed, ["id", "ids[1]", "tag[0].value", "tags[\"a b\"]"]);
    }

    #[test]
    fn a_deposed_object_does_not_hide_the_live_one() {
        let plan = plan(json!({"resource_changes": [
            {"address": "a.b", "change": {"actions": ["no-op"]}},
            {"address": "a.b", "deposed": "f00d", "change": {"actions": ["delete"]}},
        ]}));
        assert_eq!(plan.changes["a.b"].action, "no-op");
        assert!(!plan.is_empty());
    }

    #[test]
    fn moves_and_output_changes_are_changes() {
        let idle = json!({"address": "a.b", "change": {"actions": ["no-op"]}});
        let moved = json!({"address": "a.b", "previous_address": "a.c", "change": {"actions": ["no-op"]}});
        assert!(plan(json!({"resource_changes": [idle]})).is_empty());
        assert!(!plan(json!({"resource_changes": [moved]})).is_empty());
        assert!(!plan(json!({"output_changes": {"o": {"actions": ["create"]}}})).is_empty());
    }
}
