//! The changes of a plan that a report quotes.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::edits::{Target, constant};
use super::lines::{self, Line, Section};
use super::{Outline, words_in};
use crate::config::outline::Part;
use crate::hcl;
use crate::regexes::pattern;
use crate::value::Value;

static HEADER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^\W*# (?<address>\S+\.\S+) (?:will be|must be) (?<action>updated|replaced|destroyed|created)")
});
/// The first line of a change that was quoted without its header.
static OPENING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^\s*(?<sign>~|!|-/\+|\+/-) +resource "(?<type>\w+)" "(?<name>[\w-]+)""#));
static NEW_VALUE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^\s*~ (\w+)\s*= (\S.*) -> ("[^"]*"|[\w.-]+)"#));
static ENTRY: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(?<sign>[~!+-])?\s*(?<name>\w+)\s*(?<kind>=|\{)"));

/// What a refresh found, and a replacement that the user asked for.
static NOT_THE_PROVIDERS_PLAN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r" has changed$|replaced, as requested| is tainted, so "));

static ON_EVERY_PLAN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)perpetual|perma-?(?:nent )?(?:diff|drift)|constant (?:diff|drift)|(?:every ?|each |subsequent |consecutive )(?:time I run |`?terraform )?(?:plan|apply|run)|always (?:shows|wants|plans)",
    )
});

#[derive(Debug)]
pub struct QuotedChange {
    pub line: usize,
    pub address: String,
    /// As a scenario spells it.
    pub action: &'static str,
    paths: Vec<QuotedPath>,
    /// The name of each plain argument that changes, and its values before and after.
    values: Vec<[String; 3]>,
}

#[derive(Debug, PartialEq)]
struct QuotedPath {
    /// A plan does not number its blocks.
    names: Vec<String>,
    is_plain_value: bool,
    is_computed: bool,
    forces_replacement: bool,
}

pub fn find(lines: &[Line]) -> Vec<QuotedChange> {
    let mut changes = Vec::<QuotedChange>::new();
    for lines in lines::passages(lines) {
        if [Section::Expected, Section::Workaround].contains(&lines[0].section) {
            continue;
        }
        let mut header = None;
        for (place, line) in lines.iter().enumerate() {
            if NOT_THE_PROVIDERS_PLAN.is_match(&line.text) {
                header = Some((String::new(), ""));
            } else if let Some(groups) = HEADER.captures(&line.text) {
                header = Some((groups["address"].to_owned(), action_of(&groups["action"])));
            } else if line.text.contains("resource \"") {
                let bare = OPENING
                    .captures(&line.text)
                    .map(|groups| (format!("{}.{}", &groups["type"], &groups["name"]), action_of(&groups["sign"])));
                if let Some((address, action)) = header.take().or(bare)
                    && !action.is_empty()
                {
                    let body = &lines[place + 1..];
                    let body =
                        &body[..body.iter().position(|line| line.text.contains("resource \"")).unwrap_or(body.len())];
                    let values = body
                        .iter()
                        .filter_map(|line| Some(NEW_VALUE.captures(&line.text)?.extract().1.map(str::to_owned)));
                    changes.push(QuotedChange {
                        line: line.number,
                        address,
                        action,
                        paths: paths(body),
                        values: values.collect(),
                    });
                }
            }
        }
    }
    changes
}

pub fn speaks_of_every_plan(words: &str) -> bool {
    static DENIAL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)(?:\bnot?|n't) (?:an? |on )?$"));
    ON_EVERY_PLAN.find(words).is_some_and(|said| !DENIAL.is_match(&words[..said.start()]))
}

/// For a title that says the plan never settles, and names the argument.
pub fn told_in_title(lines: &[Line], type_name: &str, config: &Outline) -> Option<QuotedChange> {
    let title = lines.first().filter(|title| speaks_of_every_plan(&title.text))?;
    let is_named = |part: &&Part| match part.keys()[..] {
        ["resource", own_type, _, .., name] => {
            own_type == type_name && name != "name" && words_in(&title.text).contains(&name)
        }
        _ => false,
    };
    let part = config.parts.iter().rfind(is_named)?;
    let names = part.schema_path().split_off(2);
    let path = QuotedPath { names, is_plain_value: false, is_computed: false, forces_replacement: false };
    Some(QuotedChange {
        line: title.number,
        address: part.path[1..3].join("."),
        action: "update",
        paths: vec![path],
        values: Vec::new(),
    })
}

fn action_of(word_or_sign: &str) -> &'static str {
    match word_or_sign {
        "updated" | "~" | "!" => "update",
        "destroyed" => "delete",
        "created" => "create",
        _ => "replace",
    }
}

/// Down to each changed attribute, or to each block that comes or goes.
fn paths(lines: &[Line]) -> Vec<QuotedPath> {
    let mut paths = Vec::<QuotedPath>::new();
    let mut blocks = Vec::<String>::new();
    // How many brackets are open inside an attribute's value, or inside a block that comes or goes.
    let mut inside = 0;
    for Line { text, .. } in lines {
        let forces_replacement = text.contains("# forces replacement");
        let code = text.split(" # ").next().unwrap_or_default().trim();
        let opens = code.ends_with(['{', '[', '(']) || code.ends_with("<<-EOT");
        let unsigned = code.trim_start_matches(['~', '+', '-', '!', ' ']);
        let closes = unsigned.starts_with(['}', ']', ')']) || unsigned.starts_with("EOT");
        if inside > 0 {
            inside = inside + usize::from(opens) - usize::from(closes);
            if let Some(last) = paths.last_mut() {
                last.forces_replacement |= forces_replacement;
            }
        } else if closes {
            if blocks.pop().is_none() {
                break;
            }
        } else if let Some(groups) = ENTRY.captures(code) {
            let sign = groups.name("sign").map_or("", |sign| sign.as_str());
            let names = [&blocks[..], &[groups["name"].to_owned()]].concat();
            let is_entered = &groups["kind"] == "{" && !["+", "-"].contains(&sign);
            if forces_replacement || (!sign.is_empty() && !is_entered) {
                let is_computed = code.ends_with("(known after apply)") || names == ["tags_all"];
                let is_plain_value = !opens && !code.contains(['[', '{']) && !code.contains("(sensitive");
                paths.push(QuotedPath { names: names.clone(), is_plain_value, is_computed, forces_replacement });
            }
            if is_entered && opens {
                blocks = names;
            } else {
                inside = usize::from(opens);
            }
        }
    }
    paths
}

impl QuotedChange {
    /// A plan that leads away from the config's own value comes after an edit, which is this.
    pub fn implied_edit(&self, address: &str, config: &Outline) -> Option<(Target, Value)> {
        let (type_name, name) = address.split('[').next()?.split_once('.')?;
        self.values.iter().find_map(|[argument, before, after]| {
            let written = config.written(config.find(&["resource", type_name, name, argument])?);
            let target = Target::Path(format!("{type_name}.{name}.{argument}"));
            if written == before { Some((target, constant(after)?)) } else { None }
        })
    }

    /// The condition that a plan has this change, for the resource at `address`.
    pub fn as_condition(&self, address: &str) -> String {
        const MOST_PATHS: usize = 3;
        let change = format!("plan.changes[{}]", hcl::string(address));
        let mut conditions = vec![format!("{change}.action == \"{}\"", self.action)];
        let has_known_value = self.paths.iter().any(|path| !path.is_computed);
        for path in &self.paths {
            if self.action == "replace" && path.forces_replacement {
                // Terraform may name a whole set of blocks for one of their arguments.
                let is_exact = path.is_plain_value && path.names.len() == 1;
                conditions.push(has_path(&format!("{change}.replace_paths"), &path.names[..1], is_exact));
            } else if self.action == "update" && !(path.is_computed && has_known_value) {
                let is_exact = path.is_plain_value && path.names.len() == 1;
                conditions.push(has_path(&format!("{change}.changed"), &path.names, is_exact));
            }
        }
        conditions.into_iter().unique().take(1 + MOST_PATHS).join(" && ")
    }
}

fn has_path(list: &str, names: &[String], is_exact: bool) -> String {
    if is_exact {
        return format!("contains({list}, {})", hcl::string(&names[0]));
    }
    let path = hcl::string(&format!(r"^{}\b", names.join(r"\b.*\b")));
    format!("anytrue([for path in {list} : can(regex({path}, path))])")
}
