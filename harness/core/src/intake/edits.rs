//! Turns a step such as "change `delay_seconds` to 20" into an edit of the config.

use std::sync::LazyLock;

use regex::Regex;

use super::{Outline, words_in};
use crate::config::outline::Part;
use crate::expr;
use crate::hcl;
use crate::regexes::pattern;
use crate::value::Value;

const VALUE: &str = r#"`[^`]+`|"[^"]*"|'[^']*'|\[[^\]]*\]|[\w./:-]*\w"#;
static FROM: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"\bfrom ({VALUE}) to ")));
static TO: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(r"(?:\bto|->|=) ?({VALUE})`?(?:$|[.,;]|\s+(?:\(|in\b|on\b|for\b|to\b|seconds|days|or\b))"))
});
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"`(\w+) *= *([^`]+)`"));
static NEW_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"`([a-z_0-9]+)`|\b([a-z]+(?:_[a-z0-9]+)+)\b"));
static REMOVAL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(?:remove|delete|comment)\b"));

/// Names of arguments that are ordinary words too.
const ORDINARY_WORDS: &[&str] = &["value", "name", "key", "type", "id", "rule", "policy", "action", "version"];

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Set {
        target: Target,
        value: Value,
        /// What to start from, if the report's config shows the state after the edit.
        first: Option<Value>,
    },
    Unset(String),
    /// Of a part that the report's config has already.
    Add(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Path(String),
    Variable(String),
}

/// `None` unless the words leave no doubt about the place.
pub fn spelt_out(words: &str, config: &Outline, affected: Option<&str>) -> Option<Edit> {
    if words.to_lowercase().replace('-', "").contains("uncomment") {
        return uncommented(words, config);
    }
    if REMOVAL.is_match(words) {
        // "Remove a rule from the list" takes out a part that only the reporter knows.
        let whole = words.split(" from ").next()?;
        let part = named_part(whole, config).or_else(|| named_resource(whole, config))?;
        return Some(Edit::Unset(path_of(part)));
    }

    if ASSIGNMENT.captures_iter(words).count() > 1 {
        return None;
    }
    let told = match ASSIGNMENT.captures(words) {
        Some(groups) => groups.get(2),
        None => TO.captures_iter(words).last().and_then(|groups| groups.get(1)),
    };
    let subject = &words[..told.map_or(words.len(), |told| told.start())];
    let from = FROM.captures(words).and_then(|groups| value_of(&groups[1]));
    let named = named_part(subject, config);
    if let Some(part) = named
        && words.to_lowercase().starts_with("add ")
        && told.is_none_or(|told| value_of(told.as_str()) == constant(config.written(part)))
        && (part.is_block || !constant(config.written(part)).as_ref().is_some_and(is_collection))
    {
        return Some(Edit::Add(path_of(part)));
    }
    let Some(part) = named.filter(|part| !part.is_block) else {
        return Some(Edit::Set {
            target: new_target(subject, config, affected)?,
            value: value_of(told?.as_str())?,
            first: None,
        });
    };

    let current = constant(config.written(part));
    let value = match told {
        Some(told) => value_of(told.as_str())?,
        // The words ask for some kind of value, which another of ours may not be.
        None if words.contains(" to ") => return None,
        None => another(current.as_ref()?, words)?,
    };
    let is_same_kind = |current: &Value| is_collection(current) == is_collection(&value);
    if !current.as_ref().is_none_or(is_same_kind) && value != Value::Null {
        return None;
    }
    let is_done_already = current.is_some_and(|current| {
        current == value || current.as_text().ok().is_some_and(|text| value.as_text() == Ok(text))
    });
    let first = if is_done_already { Some(from?) } else { None };
    Some(Edit::Set { target: Target::Path(path_of(part)), value, first })
}

/// As in "apply it without the `logging` block".
pub fn withheld(words: &str, config: &Outline) -> Option<String> {
    let (_, rest) = words.split_once(" without ")?;
    named_part(rest, config).map(path_of)
}

fn is_collection(value: &Value) -> bool {
    matches!(value, Value::List(_) | Value::Object(_))
}

fn path_of(part: &Part) -> String {
    match part.keys()[..] {
        ["locals", ..] => format!("local.{}", part.path[1..].join(".")),
        _ => part.path[1..].join("."),
    }
}

/// The argument or nested block that the words name, if they name just one.
fn named_part<'a>(words: &str, config: &'a Outline) -> Option<&'a Part> {
    let spoken = Vec::from_iter(words_in(words));
    let in_prose = format!(" {} ", spoken.join(" ").to_lowercase());
    let rank = |part: &Part| {
        let name = part.path.last()?.as_str();
        let is_inside = matches!(part.keys()[..], ["resource", _, _, _, ..] | ["locals", _]);
        let is_spoken = spoken.contains(&name) || in_prose.contains(&format!(" {} ", name.replace('_', " ")));
        if !is_inside || !is_spoken {
            return None;
        }
        let outer_names_spoken = part.path[1..].iter().filter(|name| spoken.contains(&name.as_str())).count();
        let is_ticked = words.contains(&format!("`{name}"));
        let is_owner_spoken = part.path[1].split('_').any(|word| words.contains(&format!("{word}'s ")));
        Some((
            is_ticked,
            !ORDINARY_WORDS.contains(&name),
            outer_names_spoken,
            name.matches('_').count(),
            is_owner_spoken,
        ))
    };
    let best = config.parts.iter().filter_map(rank).max()?;
    let mut named = config.parts.iter().filter(|part| rank(part) == Some(best));
    let (Some(only), None) = (named.next(), named.next()) else { return None };
    Some(only)
}

fn named_resource<'a>(words: &str, config: &'a Outline) -> Option<&'a Part> {
    let address = words.split([' ', '`']).find_map(|word| config.instance_for(word))?;
    let mut names = address.split(['.', '[']);
    config.find(&["resource", names.next()?, names.next()?])
}

/// A variable, or an argument that the affected resource does not have yet.
fn new_target(words: &str, config: &Outline, affected: Option<&str>) -> Option<Target> {
    if let Some(variable) = words_in(words).find(|word| config.find(&["variable", word]).is_some()) {
        return Some(Target::Variable(variable.to_owned()));
    }
    let names = NEW_NAME.captures_iter(words).filter_map(|groups| groups.get(1).or(groups.get(2)));
    let assigned = words.trim_end().strip_suffix('=').and_then(|before| words_in(before).last());
    let name = assigned.or_else(|| names.map(|name| name.as_str()).find(|name| !config.types().contains(name)))?;
    if config.parts.iter().any(|part| part.path.last().is_some_and(|own| own == name)) {
        return None;
    }
    let resource = named_resource(words, config).or_else(|| named_resource(affected?, config))?;
    Some(Target::Path(format!("{}.{name}", path_of(resource))))
}

/// An argument that stands in a comment of its block, if it is the only one or the words name it.
fn uncommented(words: &str, config: &Outline) -> Option<Edit> {
    static COMMENTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[ \t]*(?:#|//)[ \t]*(\w+) *= *(.+)$"));
    let mut lines = Vec::from_iter(COMMENTED.captures_iter(&config.text));
    if lines.len() > 1 {
        lines.retain(|groups| words_in(words).any(|word| word == &groups[1]));
    }
    let [groups] = &lines[..] else { return None };
    let offset = groups.get(0)?.start();
    let block = config.parts.iter().rfind(|part| part.is_block && part.value.contains(&offset))?;
    let above = config.text[..offset].lines().last().unwrap_or_default().trim();
    let is_in_commented_block = above.starts_with(['#', '/']) && above.ends_with('{');
    if block.path[0] != "resource" || is_in_commented_block {
        return None;
    }
    let target = Target::Path(format!("{}.{}", path_of(block), &groups[1]));
    Some(Edit::Set { target, value: constant(&groups[2])?, first: None })
}

pub fn constant(text: &str) -> Option<Value> {
    let (source, tree) = expr::parse(text)?;
    expr::constant(&source, &tree)
}

/// A bare word counts only if it could not be part of the sentence, as `t3.large` and `ENABLED` could not.
fn value_of(written: &str) -> Option<Value> {
    let text = written.trim_matches('`');
    if let Some(quoted) = text.strip_prefix(['"', '\'']).and_then(|rest| rest.strip_suffix(['"', '\''])) {
        return Some(quoted.into());
    }
    let is_ordinary_word = text == written && text.chars().all(|c| c.is_ascii_lowercase());
    let is_reference = ["var.", "local.", "aws_", "data.", "module."].iter().any(|start| text.contains(start));
    match constant(text) {
        Some(value) => Some(value),
        None if is_ordinary_word || is_reference || hcl::string(text).contains(['[', '{']) => None,
        None => Some(text.into()),
    }
}

/// For a step that says what to change, and not to what.
fn another(current: &Value, words: &str) -> Option<Value> {
    Some(match current {
        Value::Bool(flag) => Value::Bool(!flag),
        Value::Number(number) if words.to_lowercase().contains("decrease") => Value::Number(number - 1.0),
        Value::Number(number) => Value::Number(number + 1.0),
        // Most other texts are choices or ids, which cannot be made up.
        Value::String(text) if ["name", "description", "comment", "value"].iter().any(|word| words.contains(word)) => {
            Value::from(format!("{text}2").as_str())
        }
        Value::Object(fields) if words.contains("tags") => Value::object(
            fields.iter().map(|(key, value)| (key.as_str(), value.clone())).chain([("Added", "yes".into())]),
        ),
        _ => return None,
    })
}
