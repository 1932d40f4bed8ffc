//! Reads a report's steps to reproduce.

use super::{Line, Section, pattern};
use crate::config::outline::Part;
use crate::hcl;

#[derive(Clone, Debug, PartialEq)]
pub enum ReportedStep {
    /// `plan`, `apply`, `refresh` or `destroy`.
    Terraform(String),
    /// With the report's words.
    Edit(String, Setting),
    /// Words that are no step of ours.
    Other(String),
}

impl ReportedStep {
    pub fn words(&self) -> &str {
        let (Self::Terraform(words) | Self::Edit(words, _) | Self::Other(words)) = self;
        words
    }
}

/// As much of an edit as the report leaves no doubt about.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub path: Option<String>,
    /// In HCL.
    pub value: Option<String>,
}

pub(super) fn extract(lines: &[Line<'_>], parts: &[Part]) -> Vec<ReportedStep> {
    let bullet = pattern(r"^\s*(?:\d+[.)]|[-*•$>])?\s*");
    let command = pattern(r"(?i)\b(?:terraform|tofu|tf) (init|plan|apply|refresh|destroy)\b");
    let edit = pattern(r"(?i)\b(?:change|modify|update|edit|set|add|remove|uncomment|comment out|increase|decrease)\b");
    let mut steps = Vec::new();
    for line in lines.iter().filter(|line| line.section == Section::Steps && !line.text.trim_start().starts_with("```"))
    {
        let words = bullet.replace(line.text, "").replace('`', "").trim().to_owned();
        let commands = Vec::from_iter(command.captures_iter(&words).map(|groups| groups[1].to_lowercase()));
        if edit.is_match(&words) {
            steps.push(ReportedStep::Edit(words.clone(), setting(&words, parts)));
        } else if commands.is_empty() && !words.is_empty() && !words.starts_with("<!--") {
            steps.push(ReportedStep::Other(words));
        }
        steps.extend(commands.into_iter().filter(|name| name != "init").map(ReportedStep::Terraform));
    }
    steps
}

fn setting(words: &str, parts: &[Part]) -> Setting {
    let spoken = Vec::from_iter(words.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let is_argument = |part: &&Part| !part.is_block && part.path[0] == "resource" && part.path.len() > 3;
    // "value" and "name" are ordinary words too, so they count only when nothing else is named.
    let named = |is_plain: bool| {
        let is_spoken = |key: &String| {
            spoken.contains(&key.as_str()) && ["value", "name", "key", "type"].contains(&key.as_str()) == is_plain
        };
        Vec::from_iter(parts.iter().filter(is_argument).filter(|part| part.path.last().is_some_and(is_spoken)))
    };
    let path = match [named(false), named(true)].iter().find(|found| !found.is_empty()).map(Vec::as_slice) {
        Some([only]) => Some(only.path[1..].join(".")),
        _ => None,
    };
    let value =
        pattern(r#"\bto ("[^"]*"|true|false|-?\d+(?:\.\d+)?)\.?$"#).captures(words).map(|groups| {
            match groups[1].strip_prefix('"') {
                Some(quoted) => hcl::string(quoted.trim_end_matches('"')),
                None => groups[1].to_owned(),
            }
        });
    Setting { path, value }
}
