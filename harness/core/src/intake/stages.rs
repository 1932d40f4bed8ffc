//! Sorts a report's code into its first config, the later ones, and what is set aside. None of it is dropped.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::blocks::{self, Block, Code, Found, Passage};
use super::diff::{self, Hunk};
use super::lines::{Line, Section};
use super::workarounds::{self, Workaround};
use super::{MAIN, comment, guess};
use crate::config::is_code;
use crate::regexes::pattern;

const MOST_CONFIGS: usize = 10;

/// A relative path that cannot lead out of the config's folder.
static FILE_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:[\w-]{1,50}/){0,4}\w[\w-]{0,50}(?:\.[a-z]{1,6}){1,2}\b"));
static CHANGE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(?:then|after|afterwards|second|step 2|chang\w+|updat\w+|modif\w+|switch\w*)\b"));

#[derive(Clone, Debug, Default)]
pub struct Stage {
    /// Where the report shows it.
    pub line: usize,
    pub blocks: Vec<Block>,
}

#[derive(Debug)]
struct Aside {
    line: usize,
    text: String,
    reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Reason {
    Broken,
    Workaround,
    PerhapsWorkaround,
    Elsewhere,
    NoCode,
}

#[derive(Debug)]
pub struct Stages {
    /// Never empty.
    pub configs: Vec<Stage>,
    aside: Vec<Aside>,
    /// Modules, and files that the config reads.
    other_files: BTreeMap<PathBuf, String>,
    /// Whether the first config is shown as one that works, to be set against another.
    is_a_contrast: bool,
}

/// Inside the first config's folder.
pub fn folder(number: usize) -> String {
    if number == 0 { ".".to_owned() } else { format!("change-{number}") }
}

impl Stage {
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn text(&self) -> String {
        let marked = |block: &Block| {
            let what = "what was left out of this block, blanked out or mistyped, is dropped or filled in.";
            let mark = if block.is_mended { guess("", block.line, what) } else { String::new() };
            mark + &block.text
        };
        self.blocks.iter().map(marked).join("\n")
    }

    fn place_of_twin(&self, block: &Block) -> Option<usize> {
        self.blocks.iter().position(|own| own.names.iter().any(|name| block.names.contains(name)))
    }

    /// With `shown` in the place of their twins. A config that repeats an unchanged resource is taken to be whole.
    fn changed_by(&self, shown: &[Block]) -> Self {
        let mut next = Self { line: shown[0].line, blocks: self.blocks.clone() };
        let is_repeated = |block: &Block| block.is_resource && self.blocks.iter().any(|own| own.is_same_as(block));
        let is_whole = shown.iter().any(is_repeated);
        for block in shown {
            match next.place_of_twin(block) {
                Some(place) => next.blocks[place] = block.clone(),
                None => next.blocks.push(block.clone()),
            }
        }
        if is_whole {
            let text = next.text();
            let is_shown = |own: &Block| shown.iter().any(|block| block.names == own.names);
            next.blocks.retain(|own| !own.is_resource || is_shown(own) || text.contains(&own.names[0]));
        }
        next
    }

    fn is_same_as(&self, other: &Self) -> bool {
        let is_alike = |(one, another): (&Block, &Block)| one.is_same_as(another);
        self.blocks.len() == other.blocks.len() && self.blocks.iter().zip(&other.blocks).all(is_alike)
    }

    /// `None` if any of it is broken.
    pub fn parse(text: &str, line: usize) -> Option<Self> {
        let mut stage = Self { line, blocks: Vec::new() };
        for code in blocks::in_text(text, line) {
            let Code::Block(block) = code else { return None };
            stage.blocks.push(block);
        }
        Some(stage)
    }

    /// Blocks that the diff leaves alone keep their lines.
    fn patched(&self, hunks: &[Hunk], line: usize) -> Option<Self> {
        let text = self.blocks.iter().map(|block| &block.text).join("\n");
        let mut patched = Self::parse(&diff::patched(&text, hunks)?, line)?;
        for block in &mut patched.blocks {
            if let Some(unchanged) = self.blocks.iter().find(|own| own.is_same_as(block)) {
                *block = unchanged.clone();
            }
        }
        Some(patched)
    }
}

impl Stages {
    pub fn of(lines: &[Line], found: &Found) -> Self {
        let mut stages = Self {
            configs: vec![Stage::default()],
            aside: Vec::new(),
            other_files: BTreeMap::new(),
            is_a_contrast: false,
        };
        let declares_a_type = |code: &Code| match code {
            Code::Block(block) => block.is_resource || block.names[0].starts_with("data."),
            Code::Broken { text, .. } => text.starts_with("resource") || text.starts_with("data"),
            Code::Diff { .. } => true,
            Code::Other { .. } => false,
        };
        let has_resources = |section: &Section| {
            found.passages.iter().any(|passage| passage.section == *section && passage.code.iter().any(declares_a_type))
        };
        let preferred = [Section::Config, Section::Steps, Section::Opening, Section::Actual];
        let others = found.passages.iter().map(|passage| passage.section);
        let home = preferred.into_iter().chain(others).find(has_resources).unwrap_or(Section::Other);

        // The form asks for the config after the behaviour, whose code is about that config.
        let (own, others): (Vec<_>, Vec<_>) =
            found.passages.iter().partition(|passage| [home, Section::Config].contains(&passage.section));
        for passage in own {
            stages.add(passage, true, lines, found);
        }
        for passage in others {
            stages.add(passage, false, lines, found);
        }
        stages.configs.dedup_by(|later, earlier| later.is_same_as(earlier));
        stages
    }

    fn add(&mut self, passage: &Passage, is_at_home: bool, lines: &[Line], found: &Found) {
        let mut run: Vec<Block> = Vec::new();
        let mut names = BTreeSet::new();
        for code in &passage.code {
            if let Code::Block(block) = code {
                let lead_in = lead_in(lines, block.line, found);
                let is_declared_again = block.names.iter().any(|name| names.contains(name));
                let starts_anew =
                    is_declared_again || workaround_in(&lead_in) != Workaround::No || lead_in.contains(".tf");
                if starts_anew {
                    self.add_blocks(&std::mem::take(&mut run), passage.section, is_at_home, lines, found);
                    names.clear();
                }
                names.extend(&block.names);
                run.push(block.clone());
            }
        }
        self.add_blocks(&run, passage.section, is_at_home, lines, found);

        for code in &passage.code {
            if let Code::Other { line, text } = code {
                self.add_other(text, *line, &lead_in(lines, *line, found), found);
            }
            let (Code::Broken { line, text } | Code::Diff { line, text, .. }) = code else { continue };
            let lead_in = lead_in(lines, *line, found);
            let mut reason = self.reason_to_set_aside(&lead_in, passage.section, is_at_home, true);
            if reason.is_none() && !matches!(code, Code::Diff { hunks, .. } if self.add_diff(hunks, *line)) {
                reason = Some(Reason::Broken);
            }
            self.aside.extend(reason.map(|reason| Aside { line: *line, text: text.clone(), reason }));
        }
    }

    fn add_other(&mut self, text: &str, line: usize, lead_in: &str, found: &Found) {
        let is_read = |name: &&str| {
            !is_code(Path::new(name)) && !name.contains(".tfvars") && mentions(found, &format!("{name}\""))
        };
        match FILE_NAME.find_iter(lead_in).map(|name| name.as_str()).find(is_read) {
            Some(name) => {
                self.other_files.insert(name.into(), text.to_owned());
            }
            None => {
                let reason = if text.contains("\"resource\":") { Reason::Broken } else { Reason::NoCode };
                self.aside.push(Aside { line, text: text.to_owned(), reason });
            }
        }
    }

    fn reason_to_set_aside(&self, lead_in: &str, section: Section, is_at_home: bool, is_edit: bool) -> Option<Reason> {
        let has_resource = self.configs[0].blocks.iter().any(|block| block.is_resource);
        let workaround = if section == Section::Workaround { Workaround::Yes } else { workaround_in(lead_in) };
        if has_resource && workaround == Workaround::Yes {
            return Some(Reason::Workaround);
        }
        let may_tell_a_change = [Section::Opening, Section::Actual].contains(&section);
        let tells_a_change = is_edit && may_tell_a_change && CHANGE.is_match(lead_in);
        let is_wanted = is_at_home || section == Section::Steps || tells_a_change;
        if !is_wanted || self.configs.len() >= MOST_CONFIGS {
            return Some(Reason::Elsewhere);
        }
        if has_resource && workaround == Workaround::Perhaps { Some(Reason::PerhapsWorkaround) } else { None }
    }

    fn add_blocks(&mut self, shown: &[Block], section: Section, is_at_home: bool, lines: &[Line], found: &Found) {
        let Some(first) = shown.first() else { return };
        let last = self.configs.len() - 1;
        let has_twin = shown.iter().any(|block| self.configs[last].place_of_twin(block).is_some());
        let lead_in = lead_in(lines, first.line, found);
        if let Some(reason) = self.reason_to_set_aside(&lead_in, section, is_at_home, has_twin) {
            self.aside.push(Aside { line: first.line, text: shown.iter().map(|block| &block.text).join("\n"), reason });
            return;
        }

        let is_in_module = |name: &&str| {
            name.rsplit_once('/')
                .is_some_and(|(folder, _)| name.ends_with(".tf") && mentions(found, &format!("\"./{folder}\"")))
        };
        if let Some(name) = FILE_NAME.find_iter(&lead_in).map(|name| name.as_str()).find(is_in_module) {
            *self.other_files.entry(name.into()).or_default() += &shown.iter().map(|block| &block.text).join("\n");
            return;
        }

        let has_resource = self.configs[last].blocks.iter().any(|block| block.is_resource);
        self.is_a_contrast |= !has_resource && workaround_in(&lead_in) != Workaround::No;
        if has_twin && std::mem::take(&mut self.is_a_contrast) && !CHANGE.is_match(&lead_in) {
            let working = self.configs[last].clone();
            self.configs[last] = working.changed_by(shown);
            self.aside.push(Aside { line: working.blocks[0].line, text: working.text(), reason: Reason::Workaround });
            return;
        }
        let is_added_later = section == Section::Steps && has_resource && !is_at_home;
        let is_told_as_later = has_resource && lead_in.to_lowercase().contains("then ") && lead_in.contains("add");
        if has_twin || is_added_later || is_told_as_later {
            self.configs.push(self.configs[last].changed_by(shown));
        } else {
            for config in &mut self.configs {
                config.blocks.extend_from_slice(shown);
            }
        }
    }

    /// The config that the report shows may be the one before the diff or the one after, or the diff may be all.
    fn add_diff(&mut self, hunks: &[Hunk], line: usize) -> bool {
        let last = self.configs.len() - 1;
        if let Some(after) = self.configs[last].patched(hunks, line) {
            self.configs.push(after);
            return true;
        }
        if let Some(before) = self.configs[last].patched(&diff::reversed(hunks), line) {
            self.configs[last].line = line;
            self.configs.insert(last, before);
            return true;
        }

        let before = Stage::parse(&hunks.iter().flat_map(|hunk| &hunk.before).join("\n"), line);
        let Some(before) = before.filter(|before| !before.is_empty()) else { return false };
        let mut whole = self.configs[last].clone();
        whole.blocks.retain(|own| before.place_of_twin(own).is_none());
        whole.blocks.extend(before.blocks);
        let Some(after) = whole.patched(hunks, line) else { return false };
        self.configs[last] = whole;
        self.configs.push(after);
        true
    }

    /// For code that turns out to be of use, such as the values of variables.
    pub fn forget_aside(&mut self, line: usize) {
        self.aside.retain(|aside| aside.line != line);
    }

    /// For finding the providers that the modules use.
    pub fn modules(&self) -> String {
        self.other_files.iter().filter(|(path, _)| is_code(path)).map(|(_, text)| text).join("\n")
    }

    /// The first form of each block of any config.
    pub fn every_block_once(&self) -> String {
        let blocks = self.configs.iter().flat_map(|config| &config.blocks);
        blocks.unique_by(|block| &block.names).map(|block| &block.text).join("\n")
    }

    /// Where code starts that belongs to the config, and could not be taken.
    pub fn lost_lines(&self) -> impl Iterator<Item = usize> {
        self.aside.iter().filter(|aside| aside.reason == Reason::Broken).map(|aside| aside.line)
    }

    /// Where code starts that was set aside, and may belong to the config.
    pub fn unclear_lines(&self) -> impl Iterator<Item = usize> {
        self.aside.iter().filter(|aside| aside.reason == Reason::PerhapsWorkaround).map(|aside| aside.line)
    }

    pub fn first_broken_line(&self) -> Option<usize> {
        self.lost_lines().next()
    }

    pub fn remarks(&self) -> Vec<String> {
        self.aside.iter().map(|aside| format!("{}; it is a comment in {MAIN}", aside.explanation())).collect()
    }

    pub fn files(&self) -> impl Iterator<Item = (PathBuf, String)> {
        let mut first = self.configs[0].text();
        for aside in &self.aside {
            first += &format!("\n{}", comment("", &format!("Set aside: {}.\n{}", aside.explanation(), aside.text)));
        }
        let later = self.configs.iter().enumerate().skip(1);
        let later = later.map(|(number, config)| (PathBuf::from(folder(number)).join(MAIN), config.text()));
        [(PathBuf::from(MAIN), first)].into_iter().chain(later).chain(self.other_files.clone())
    }
}

impl Aside {
    fn explanation(&self) -> String {
        let reason = match self.reason {
            Reason::Broken => "is no whole, valid block",
            Reason::Workaround => "reads as a workaround",
            Reason::PerhapsWorkaround => "may be a workaround",
            Reason::Elsewhere => "stands apart from the config and the steps",
            Reason::NoCode => "is no HCL, and no file that the config names",
        };
        format!("the code at line {} of the report {reason}", self.line)
    }
}

fn mentions(found: &Found, text: &str) -> bool {
    let mut code = found.passages.iter().flat_map(|passage| &passage.code);
    code.any(|code| matches!(code, Code::Block(block) if block.text.contains(text)))
}

fn workaround_in(lead_in: &str) -> Workaround {
    workarounds::told_by(&lead_in.lines().rev().join(" "))
}

/// The comments and the last few lines of prose above a line of code, nearest first.
fn lead_in(lines: &[Line], number: usize, found: &Found) -> String {
    const MOST_LINES: usize = 3;
    let above = lines[..lines.partition_point(|line| line.number < number)].iter().rev();
    let is_words = |line: &&Line| !found.taken.contains(&line.number) || line.text.trim_start().starts_with(['#', '/']);
    let words = above.filter(|line| !line.text.trim().is_empty()).take_while(is_words);
    words.take_while(|line| !line.is_heading).take(MOST_LINES).map(|line| &line.text).join("\n")
}
