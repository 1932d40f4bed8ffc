//! Reads the text of a bug report, with or without its Markdown.

mod blocks;
mod steps;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

pub use self::steps::{ReportedStep, Setting};
use crate::config::outline::{self, Part};
use crate::source::Source;
use crate::version::{Version, parse_version};

#[derive(Debug, Default)]
pub struct Report {
    pub title: Option<String>,
    /// The blocks that parse, each once.
    pub config: String,
    /// The line and text of each block that does not parse, or repeats an earlier one.
    pub set_aside: Vec<(usize, String)>,
    /// The local name of the provider that it is about.
    pub provider: Option<String>,
    /// The reporter's release of each provider that the config uses, and of "terraform".
    pub releases: BTreeMap<String, Version>,
    /// A release that the thread says has the fix.
    pub fixed_in: Option<Version>,
    pub steps: Vec<ReportedStep>,
    pub undeclared_variables: BTreeSet<String>,
    /// Those, and the declared ones that have no default.
    pub variables_without_value: Vec<String>,
    pub undefined: BTreeSet<String>,
    /// What `required_providers` says, by local name.
    sources: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Section {
    Affected,
    Config,
    Steps,
    Other,
}

struct Line<'a> {
    text: &'a str,
    section: Section,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

fn sections(text: &str) -> Vec<Line<'_>> {
    let heading = pattern(
        r"(?ix)^[\#*\s]*(?:
            (affected\ resource.*) | ((?:sample\ )?(?:terraform\ )?config(?:uration)?(?:\ files?)?) | ((?:steps\ to|how\ to)\ reproduce|reproduction\ steps)
            | (?:expected|actual)\ behaviou?r | (?:debug|panic|crash|relevant\ error\S*)\ (?:output|logging).* | important\ fact.* | references | additional\ context
            | would\ you\ like.* | community\ note | \[[\w-]+\]
        )[*:\s]*$",
    );
    let (mut section, mut is_fenced) = (Section::Other, false);
    let line = |text| {
        is_fenced ^= str::trim_start(text).starts_with("```");
        match heading.captures(text).filter(|_| !is_fenced) {
            Some(groups) => {
                let named = [Section::Affected, Section::Config, Section::Steps].into_iter().zip(groups.iter().skip(1));
                section = named.filter_map(|(section, group)| group.map(|_| section)).next().unwrap_or(Section::Other);
                Line { text: "", section }
            }
            None => Line { text, section },
        }
    };
    text.lines().map(line).collect()
}

impl Report {
    pub fn read(text: &str) -> Self {
        // Browsers put no-break spaces into what is copied from a page.
        let text = text.replace('\u{a0}', " ");
        let lines = sections(&text);
        let (config, set_aside) = blocks::extract(&lines);
        let parts = outline::parts(&Source::new("main.tf", &config)).unwrap_or_default();
        let types = Vec::from_iter(parts.iter().filter_map(|part| match part.keys()[..] {
            ["resource" | "data", type_name, _] => Some(type_name),
            _ => None,
        }));
        let prefix = |type_name: &str| type_name.split('_').next().unwrap_or_default().to_owned();
        let providers = BTreeSet::from_iter(types.iter().map(|type_name| prefix(type_name)));
        let affected = lines.iter().filter(|line| line.section == Section::Affected).chain(lines.first());
        let mut named = affected.flat_map(|line| line.text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let provider = named
            .find(|word| types.contains(word))
            .or(types.iter().copied().find(|name| name.starts_with("aws")))
            .or(types.first().copied());

        let mut report = Self {
            title: title(&lines),
            provider: provider.map(prefix),
            releases: providers
                .iter()
                .map(String::as_str)
                .chain(["terraform"])
                .filter_map(|name| Some((name.to_owned(), release_of(name, &text)?)))
                .collect(),
            fixed_in: first_release(r"(?i)(?:released|fixed) in (?:version )?\[?v?(\d+\.\d+\.\d+)", &text),
            steps: steps::extract(&lines, &parts),
            config,
            set_aside,
            ..Self::default()
        };
        report.find_undefined(&parts, &providers);
        let defaults = BTreeSet::from_iter(
            parts.iter().filter(|part| matches!(part.keys()[..], ["variable", _, "default"])).map(|part| &part.path[1]),
        );
        for part in &parts {
            match (&part.keys()[..], &part.text) {
                (["variable", _], _) if !defaults.contains(&part.path[1]) => {
                    report.variables_without_value.push(part.path[1].clone())
                }
                (["terraform", "required_providers", name, "source"], Some(source)) => {
                    _ = report.sources.insert(name.to_string(), source.clone())
                }
                _ => {}
            }
        }
        report.variables_without_value.extend(report.undeclared_variables.iter().cloned());
        report
    }

    pub fn source_of(&self, provider: &str) -> String {
        self.sources.get(provider).map_or(provider, String::as_str).to_owned()
    }

    fn find_undefined(&mut self, parts: &[Part], providers: &BTreeSet<String>) {
        let declared = BTreeSet::from_iter(parts.iter().filter_map(Part::declares).map(|names| names.join(".")));
        // Any other first name may be a loop's variable or an attribute.
        let is_type = |name: &str| {
            name.split_once('_')
                .is_some_and(|(prefix, _)| providers.contains(prefix) || ["aws", "awscc", "random"].contains(&prefix))
        };
        for names in parts.iter().flat_map(|part| &part.references) {
            let length = match names[0].as_str() {
                "data" | "ephemeral" => 3,
                "var" | "local" | "module" => 2,
                name if is_type(name) => 2,
                _ => continue,
            };
            match names.get(..length).map(|names| names.join(".")).filter(|address| !declared.contains(address)) {
                Some(_) if names[0] == "var" => self.undeclared_variables.insert(names[1].clone()),
                Some(address) => self.undefined.insert(address),
                None => false,
            };
        }
    }
}

fn title(lines: &[Line<'_>]) -> Option<String> {
    let first = lines.first()?.text.trim_start_matches(['#', ' ']).trim_start_matches("[Bug]:").trim();
    let is_prose = first.contains(' ') && !first.ends_with(['{', '>']) && !first.to_lowercase().ends_with("version");
    is_prose.then(|| first.to_owned())
}

fn first_release(pattern_text: &str, text: &str) -> Option<Version> {
    let release = |groups: regex::Captures<'_>| parse_version(groups.iter().skip(1).flatten().next()?.as_str()).ok();
    pattern(pattern_text).captures_iter(text).find_map(release)
}

/// What a command printed counts for more than a form's field, and that for more than a constraint.
fn release_of(name: &str, text: &str) -> Option<Version> {
    let (number, name) = (r"(\d+\.\d+\.\d+)", regex::escape(name));
    let field = format!(r"version[*:\s`]*(?:(?:console|shell|text)\s+)?v?{number}");
    let patterns = match name.as_str() {
        "terraform" => [
            format!("Terraform v{number}"),
            format!("(?i)terraform (?:core |cli )?{field}"),
            format!(r#"required_version\s*=\s*"[~>= ]*{number}"#),
        ],
        _ => [
            format!(r"(?:provider\.|/){name} v{number}"),
            format!(r"(?im)^[#*\s]*{name} provider {field}"),
            format!(r#"\b{name}"?\s*=?\s*\{{[^{{}}]*?\bversion\s*=\s*"[~>= ]*{number}"#),
        ],
    };
    patterns.iter().find_map(|pattern| first_release(pattern, text))
}
