//! The parts of a scenario and its configs, and which of them must go when another does.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;
use std::path::Path;
use std::sync::Arc;

use tfrepro_core::config::is_automatic;
use tfrepro_core::config::outline::{self, Part};
use tfrepro_core::config::removal;
use tfrepro_core::path::AttributePath;
use tfrepro_core::scenario::step_keywords;
use tfrepro_core::schema::Schema;
use tfrepro_core::source::{Mistake, Source};
use tfrepro_runner::SCENARIO;

use super::references::{Name, References};
use crate::package::Files;

/// Terraform's own arguments without which their block is not valid.
const REQUIRED: &[&str] = &["condition", "content", "error_message", "from", "to", "alias", "required_providers"];

/// Places in the graph's list. The parts inside a removed one count as removed too.
pub type Removed = BTreeSet<usize>;

/// In the order in which they are tried: what takes most with it comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Declarations,
    Steps,
    /// Blocks and arguments, by how deep they lie.
    Inner(usize),
}

pub struct Node {
    pub source: Arc<Source>,
    pub part: Part,
    pub parent: Option<usize>,
    /// `None` for a part that only ever goes with its parent, or stays.
    level: Option<Level>,
}

pub struct Graph {
    original: Files,
    nodes: Vec<Node>,
    references: References,
    /// The paths of the arguments and blocks that the provider's schema requires.
    required: BTreeSet<Vec<String>>,
}

/// A part, and then each that it lies in.
fn ancestors(nodes: &[Node], place: usize) -> impl Iterator<Item = usize> {
    successors(Some(place), |place| nodes[*place].parent)
}

/// The declaration or step that holds a part.
pub fn owner(nodes: &[Node], place: usize) -> usize {
    let is_owner = |outer: &usize| matches!(nodes[*outer].level, Some(Level::Declarations | Level::Steps));
    ancestors(nodes, place).find(is_owner).unwrap_or(place)
}

impl Graph {
    /// `root` is the root module's folder among `files`.
    pub fn new(files: &Files, root: &Path, schema: &Schema) -> Result<Self, Mistake> {
        let mut nodes = Vec::new();
        for source in files.sources() {
            let first = nodes.len();
            for part in outline::parts(&source)? {
                let parent = part.parent.map(|parent| first + parent);
                let level = level(&source.path, &part, parent.map(|parent| &nodes[parent]));
                nodes.push(Node { source: Arc::clone(&source), part, parent, level });
            }
        }
        let references = References::of(&nodes, root);
        Ok(Self { original: files.clone(), nodes, references, required: schema.required.clone() })
    }

    pub fn is_gone(&self, place: usize, removed: &Removed) -> bool {
        ancestors(&self.nodes, place).any(|outer| removed.contains(&outer))
    }

    fn remaining(&self, removed: &Removed) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(|place| !self.is_gone(*place, removed))
    }

    pub fn levels(&self) -> BTreeSet<Level> {
        self.nodes.iter().filter_map(|node| node.level).collect()
    }

    pub fn candidates(&self, level: Level, removed: &Removed) -> Vec<usize> {
        let is_candidate =
            |place: &usize| self.nodes[*place].level == Some(level) && !self.is_required(*place, removed);
        self.remaining(removed).filter(is_candidate).collect()
    }

    fn is_required(&self, place: usize, removed: &Removed) -> bool {
        let part = &self.nodes[place].part;
        let is_terraforms_own = |keyword: &str| !matches!(keyword, "resource" | "data" | "locals" | "module");
        match part.keys()[..] {
            ["module", _, "source"] | ["output", _, "value"] | [.., "dynamic", _, "for_each"] => true,
            [.., "for_each"] => self.owner_reads(place, "each", removed),
            [.., "count"] => self.owner_reads(place, "count", removed),
            [keyword, .., last] if is_terraforms_own(keyword) && REQUIRED.contains(&last) => true,
            [.., "dynamic", _, "content"] | [.., "precondition" | "postcondition", _] => true,
            _ => self.required.contains(&part.schema_path()) && !self.has_twin(place, removed),
        }
    }

    /// Whether what remains of the declaration around a part refers to `name`.
    fn owner_reads(&self, place: usize, name: &str, removed: &Removed) -> bool {
        let declaration = owner(&self.nodes, place);
        let mut inside = self.remaining(removed).filter(|other| owner(&self.nodes, *other) == declaration);
        inside.any(|other| self.nodes[other].part.references.iter().any(|words| words[0] == name))
    }

    /// Whether another block of the same kind remains beside a part.
    fn has_twin(&self, place: usize, removed: &Removed) -> bool {
        let node = &self.nodes[place];
        let mut others = self.remaining(removed).filter(|other| *other != place).map(|other| &self.nodes[other]);
        others.any(|other| other.parent == node.parent && other.part.path == node.part.path)
    }

    /// `removed` and `group`, with all that would be left referring to nothing.
    pub fn with_dependents(&self, removed: &Removed, group: &[usize]) -> Removed {
        let mut removed = removed.clone();
        let mut next = group.to_vec();
        while !next.is_empty() {
            removed.extend(next);
            next = self.direct_dependents(&removed);
        }
        removed
    }

    /// The remaining parts that refer to a name that is gone, or that declare it again.
    fn direct_dependents(&self, removed: &Removed) -> Vec<usize> {
        let mut gone = BTreeMap::new();
        for (name, places) in &self.references.declared {
            if places.iter().any(|place| self.is_gone(*place, removed)) {
                gone.insert(name, places);
            }
        }
        // A declared name has two or three words, and a reference may go on with attributes.
        let is_dangling = |Name { module, words }: &Name| {
            (2..=words.len().min(3)).any(|length| gone.contains_key(&Name::new(module, &words[..length])))
        };
        let mut dependents = Vec::new();
        for reference in &self.references.all {
            if !self.is_gone(reference.from, removed) && is_dangling(&reference.to) {
                dependents.push(reference.dependent);
            }
        }
        dependents.extend(gone.into_values().flatten());
        dependents.retain(|place| !self.is_gone(*place, removed));
        dependents
    }

    pub fn places_of(&self, is_wanted: impl Fn(&Part) -> bool) -> Vec<usize> {
        (0..self.nodes.len()).filter(|place| is_wanted(&self.nodes[*place].part)).collect()
    }

    /// The module calls that lead to an address, and then its own block.
    pub fn along(&self, root: &Path, address: &str) -> Vec<usize> {
        let path: AttributePath = address.parse().unwrap_or_default();
        let words: Vec<String> = path.names().into_iter().map(str::to_owned).collect();
        let names = self.references.names_along_address(root, &words);
        names.iter().flat_map(|name| self.references.declarations_of(name)).collect()
    }

    /// The parts, with each declaration that something in them refers to, directly or not.
    pub fn with_needs(&self, mut needed: BTreeSet<usize>) -> BTreeSet<usize> {
        loop {
            let count = needed.len();
            for reference in &self.references.all {
                if ancestors(&self.nodes, reference.from).any(|outer| needed.contains(&outer)) {
                    needed.extend(self.references.needed_by(&reference.to));
                }
            }
            if needed.len() == count {
                return needed;
            }
        }
    }

    pub fn render(&self, removed: &Removed) -> Result<Files, Mistake> {
        let mut files = self.original.clone();
        for source in self.original.sources() {
            let nodes = removed.iter().map(|place| &self.nodes[*place]);
            let starts = nodes.filter(|node| node.source.path == source.path).map(|node| node.part.start).collect();
            files.0.insert(source.path.clone(), removal::without(&source, &starts)?.into());
        }
        Ok(files)
    }

    /// The scenario's top-level blocks of these kinds, in file order.
    pub fn scenario_blocks(&self, keywords: &[&str]) -> Vec<usize> {
        let is_wanted = |Node { source, part, parent, .. }: &Node| {
            source.path == Path::new(SCENARIO) && parent.is_none() && keywords.contains(&part.path[0].as_str())
        };
        (0..self.nodes.len()).filter(|place| is_wanted(&self.nodes[*place])).collect()
    }

    pub fn describe(&self, place: usize) -> String {
        let part = &self.nodes[place].part;
        let words = part.declares().unwrap_or_else(|| part.keys());
        words.join(".").trim_start_matches("resource.").to_owned()
    }
}

fn level(file: &Path, part: &Part, parent: Option<&Node>) -> Option<Level> {
    if file == Path::new(SCENARIO) {
        return level_in_scenario(part, parent);
    }
    let keys = part.keys();
    let is_declaration = if is_automatic(file) { keys.len() == 1 } else { is_declaration(&keys) };
    if is_declaration { Some(Level::Declarations) } else { level_below(parent) }
}

/// A check that is kept is kept whole, and so is every `require`.
fn level_in_scenario(part: &Part, parent: Option<&Node>) -> Option<Level> {
    let keys = part.keys();
    if parent.is_none() {
        let keyword = *keys.first()?;
        let is_step = step_keywords().contains(&keyword) || keyword == "setup";
        return is_step.then_some(Level::Steps);
    }
    match keys[..] {
        ["vars" | "env", _] => Some(Level::Inner(1)),
        ["mutate", ..] => level_below(parent),
        [.., "expect"] if part.is_block => level_below(parent),
        _ => None,
    }
}

/// JSON spells out the keyword and each label as objects of their own.
fn is_declaration(keys: &[&str]) -> bool {
    match keys[0] {
        "resource" | "data" | "ephemeral" | "action" => keys.len() == 3,
        "module" | "output" | "variable" | "provider" | "check" => keys.len() == 2,
        "locals" => keys.len() <= 2,
        _ => keys.len() == 1,
    }
}

fn level_below(parent: Option<&Node>) -> Option<Level> {
    match parent?.level? {
        Level::Declarations | Level::Steps => Some(Level::Inner(1)),
        Level::Inner(depth) => Some(Level::Inner(depth + 1)),
    }
}
