//! Reads a bug report, and drafts a config and steps from it. docs/bug-reports.md has the rules.

mod blocks;
mod checks;
mod complaints;
mod diff;
mod edits;
mod errors;
mod faults;
mod lines;
mod ordering;
mod plans;
mod releases;
mod script;
mod stages;
mod stand_ins;
mod steps;
#[cfg(test)]
mod tests;
mod workarounds;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex::Regex;

use self::lines::{Line, Section};
pub use self::releases::Releases;
pub use self::script::{Script, comment};
use self::stages::Stages;
use crate::config::Config;
use crate::config::in_memory::InMemory;
use crate::config::outline::{self, Part};
use crate::regexes::pattern;
use crate::source::{Mistake, Source};

const MAIN: &str = "main.tf";

#[derive(Debug, Default)]
pub struct Report {
    pub title: Option<String>,
    /// The local name of the provider that it is about. `None` if it has no resource.
    pub provider: Option<String>,
    pub releases: Releases,
    /// The config's folder, with a folder for each later config.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    pub script: Script,
    /// The line of the first block that does not parse.
    pub first_broken_line: Option<usize>,
    /// What the user should know of the draft.
    pub remarks: Vec<String>,
    /// What `required_providers` says, by local name.
    sources: BTreeMap<String, String>,
}

/// One config of the report, as the other parts read it.
struct Outline {
    text: String,
    parts: Vec<Part>,
}

impl Outline {
    fn of(text: String) -> Self {
        let parts = outline::parts(&Source::new(MAIN, &text)).unwrap_or_default();
        Self { text, parts }
    }

    fn written(&self, part: &Part) -> &str {
        self.text.get(part.value.clone()).unwrap_or_default()
    }

    fn find(&self, keys: &[&str]) -> Option<&Part> {
        self.parts.iter().find(|part| part.path.iter().eq(keys))
    }

    /// The type and name of each managed resource.
    fn resources(&self) -> Vec<(&str, &str)> {
        let mut resources = Vec::new();
        for part in &self.parts {
            if let ["resource", type_name, name] = part.keys()[..] {
                resources.push((type_name, name));
            }
        }
        resources
    }

    /// Of data sources too.
    fn types(&self) -> Vec<&str> {
        let mut types = Vec::new();
        for part in &self.parts {
            if let ["resource" | "data" | "ephemeral", type_name, _] = part.keys()[..] {
                types.push(type_name);
            }
        }
        types
    }

    /// The address here of an instance that the report names, perhaps inside a module that it does not show.
    fn instance_for(&self, quoted: &str) -> Option<String> {
        let names = Vec::from_iter(quoted.split(['.', '[', ']']));
        let mut of_type = self.resources();
        of_type.retain(|(type_name, _)| names.contains(type_name));
        let named = of_type.iter().find(|(type_name, name)| names.windows(2).any(|pair| pair == [*type_name, *name]));
        let (type_name, name) = match (named, &of_type[..]) {
            (Some(resource), _) | (None, [resource]) => *resource,
            _ => return None,
        };

        let address = format!("{type_name}.{name}");
        let quoted_key = if quoted.ends_with(']') { quoted.rfind('[').map(|start| &quoted[start..]) } else { None };
        if self.find(&["resource", type_name, name, "count"]).is_some() {
            return Some(address + quoted_key.unwrap_or("[0]"));
        }
        if self.find(&["resource", type_name, name, "for_each"]).is_some() {
            return Some(address + quoted_key?);
        }
        Some(address)
    }
}

impl Report {
    /// `provider` is the one under test, where the user has chosen.
    pub fn read(text: &str, provider: Option<&str>) -> Result<Self, Mistake> {
        let lines = lines::read(text);
        if blocks::is_too_large(&lines) {
            let mistake = Mistake::new("the report's config is past the limit of 3,000 lines of code and 200 kB");
            return Err(mistake.help("save the config in a folder, and start from that with --config"));
        }
        let found = blocks::find(&lines);
        let mut stages = Stages::of(&lines, &found);
        let stand_ins = stand_ins::supply(&mut stages, &found.assignments);
        let all = Outline::of(stages.every_block_once());
        let in_modules = Outline::of(stages.modules());
        let types = [all.types(), in_modules.types()].concat();
        let affected = affected_type(&lines, &types);
        let Some(subject) = provider.or(affected.map(provider_of)) else {
            return Ok(Self { first_broken_line: stages.first_broken_line(), ..Self::default() });
        };

        let providers = BTreeSet::from_iter(types.iter().map(|type_name| provider_of(type_name)));
        let mut report = Self {
            title: title(&lines),
            provider: if stages.configs[0].is_empty() { None } else { Some(subject.to_owned()) },
            releases: Releases::of(&lines, subject, &providers),
            files: stand_ins.files,
            first_broken_line: stages.first_broken_line(),
            remarks: [stages.remarks(), stand_ins.remarks].concat(),
            sources: provider_sources(&all.parts),
            script: Script::default(),
        };
        report.files.extend(stages.files().map(|(path, text)| (path, text.into())));

        let reported = steps::read(&lines, &found.taken, &stages, affected);
        report.script = Script::of(reported, &stages, &report.releases);
        checks::add(&mut report.script, &lines, &all, affected, &mut report.remarks);
        if report.files.values().any(|content| has_slow_resource(content)) {
            report.script.allow_hours();
        }
        if let Some(why) = &stand_ins.gap {
            report.script.hold(why);
        }
        for line in stages.lost_lines() {
            let why = format!("The code at line {line} of the report is only a comment in {MAIN}. Mend it there.");
            report.script.hold(&why);
        }
        for line in stages.unclear_lines() {
            let why =
                format!("The code at line {line} of the report may be no workaround. If not, take it into {MAIN}.");
            report.script.hold(&why);
        }
        if report.releases.are_all_good() {
            report.script.hold("The report names no release that has the bug. Add one to `versions`.");
        }
        if let Err(mistake) = report.refuse_host_access(stages.configs.len()) {
            let place = mistake.at.map(|at| format!("{at}: ").trim_start_matches('/').to_owned()).unwrap_or_default();
            let why = format!("{place}{}", mistake.message);
            report.script.hold(&format!("A stranger wrote this config, so read it first. {why}."));
            report.remarks.push(format!("read the config before you run it: {why}"));
        }
        Ok(report)
    }

    pub fn source_of(&self, provider: &str) -> String {
        self.sources.get(provider).map_or(provider, String::as_str).to_owned()
    }

    /// Also refuses what cannot be looked at, such as a module that the report does not show.
    fn refuse_host_access(&self, configs: usize) -> Result<(), Mistake> {
        let root = Path::new("/");
        let in_root =
            |(path, content): (&PathBuf, &Vec<u8>)| (root.join(path), String::from_utf8_lossy(content).into());
        let files = InMemory(self.files.iter().map(in_root).collect());
        let mut config = Config::load(Arc::new(files), root, Some(root)).map_err(unseen)?;
        config.refuse_host_access()?;
        for number in 1..configs {
            config.overlay(&root.join(stages::folder(number))).map_err(unseen)?;
            config.refuse_host_access()?;
        }
        Ok(())
    }
}

/// The provider sleeps through a step's usual ten minutes before it first asks about one of these.
fn has_slow_resource(content: &[u8]) -> bool {
    static SLOW: LazyLock<Regex> = LazyLock::new(|| pattern(r#"resource "?aws_(?:opensearch|elasticsearch)_domain\b"#));
    SLOW.is_match(&String::from_utf8_lossy(content))
}

fn unseen(mistake: Mistake) -> Mistake {
    Mistake { message: "this needs code that the report does not show".to_owned(), ..mistake }
}

fn title(lines: &[Line]) -> Option<String> {
    let first = lines.iter().find(|line| !line.text.trim().is_empty())?;
    let text = first.text.trim_start_matches(['#', ' ']).trim_start_matches("[Bug]:").trim();
    let is_prose = first.fence.is_none()
        && !first.is_heading
        && (text.contains(' ') || first.text.contains("[Bug]"))
        && !text.ends_with(['{', '}']);
    if is_prose { Some(text.to_owned()) } else { None }
}

fn provider_of(type_name: &str) -> &str {
    type_name.split('_').next().unwrap_or_default()
}

/// The type that the report names as affected, or has in its title. Failing that, a guess.
fn affected_type<'a>(lines: &[Line], types: &[&'a str]) -> Option<&'a str> {
    let affected = lines.iter().filter(|line| line.section == Section::Affected);
    for line in affected.chain(lines.first()) {
        if let Some(named) = words_in(&line.text).find_map(|word| types.iter().find(|name| **name == word)) {
            return Some(named);
        }
    }

    let of_aws = types.iter().find(|name| name.starts_with("aws"));
    of_aws.or(types.iter().find(|name| !name.starts_with("terraform_"))).copied()
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn provider_sources(parts: &[Part]) -> BTreeMap<String, String> {
    let mut sources = BTreeMap::new();
    for part in parts {
        if let ["terraform", "required_providers", name, "source"] = part.keys()[..]
            && let Some(source) = &part.text
        {
            sources.insert(name.to_owned(), source.clone());
        }
    }
    sources
}

/// The comment that stands above whatever the draft did not simply copy.
pub fn guess(indent: &str, line: usize, what: &str) -> String {
    comment(indent, &format!("Guess, from line {line} of the report: {what}"))
}
