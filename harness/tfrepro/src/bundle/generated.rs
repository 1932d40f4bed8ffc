//! Finds the values that a script must read anew, and not repeat from the recorded run.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use tfrepro_core::value::Value;

use super::PlainStep;
use crate::package::Files;

/// A name or id that the recorded run made up, and that a later step uses. Another run makes up its own.
pub struct Generated {
    pub recorded: String,
    /// The steps after which it is to be read. On another release, a later one may replace the resource.
    pub after: Vec<usize>,
    /// An address and an attribute of the state or, with no address, a path into a call's reply.
    pub address: Option<String>,
    pub path: String,
}

fn reply_strings(path: String, value: &Json, found: &mut Vec<(Option<String>, String, String)>) {
    match value {
        Json::String(text) => found.push((None, path.trim_start_matches('.').to_owned(), text.clone())),
        Json::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| reply_strings(format!("{path}[{index}]"), item, found))
        }
        Json::Object(fields) => fields
            .iter()
            .for_each(|(key, value)| reply_strings(format!("{path}.{}", Json::from(key.as_str())), value, found)),
        _ => {}
    }
}

pub fn generated(steps: &[PlainStep<'_>], written: &Files) -> Vec<Generated> {
    let text_of = |files: &Files| String::from_iter(files.0.values().map(|content| String::from_utf8_lossy(content)));
    let (written, mut found) = (text_of(written), BTreeMap::new());
    let uses = Vec::from_iter(steps.iter().map(|step| step.commands.concat().concat() + &text_of(&step.config.files)));
    for (place, PlainStep { result, .. }) in steps.iter().enumerate() {
        let mut values = Vec::new();
        result.outcome.result.iter().for_each(|reply| reply_strings(String::new(), &reply.to_json(), &mut values));
        for (address, attributes) in result.outcome.state.iter().flat_map(|state| &state.resources) {
            let strings =
                attributes.as_object().into_iter().flatten().filter(|(_, value)| matches!(value, Value::String(_)));
            values.extend(strings.filter_map(|(name, value)| {
                Some((Some(address.clone()), name.clone(), value.as_text().ok()?.to_string()))
            }));
        }
        let is_an_id = |value: &str| {
            value.len() >= 8 && value.chars().all(|c| c.is_ascii_alphanumeric() || ":/_.+=@,-".contains(c))
        };
        let is_used_later =
            |value: &str| uses[place + 1..].iter().any(|text| text.contains(value)) && !uses[place].contains(value);
        for (address, path, recorded) in
            values.into_iter().filter(|(.., value)| is_an_id(value) && !written.contains(value) && is_used_later(value))
        {
            let first = Generated {
                recorded: recorded.clone(),
                after: Vec::new(),
                address: address.clone(),
                path: path.clone(),
            };
            let known = found.entry(recorded).or_insert(first);
            let is_read = (&known.address, &known.path) == (&address, &path)
                && (address.is_none() || !result.outcome.actions.is_empty() || known.after.is_empty());
            known.after.extend(is_read.then_some(place));
        }
    }
    let mut found = Vec::from_iter(found.into_values());
    // Longest first, because an ARN holds its resource's id.
    found.sort_by_key(|value| std::cmp::Reverse(value.recorded.len()));
    found
}
