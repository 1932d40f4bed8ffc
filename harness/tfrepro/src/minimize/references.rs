//! Which parts of a graph declare a name, and which refer to one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use tfrepro_core::config::{child_folder, is_automatic, outline};
use tfrepro_runner::SCENARIO;

use super::graph::{Node, owner};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    /// The folder of the module in which it has its meaning.
    pub module: PathBuf,
    /// As the code spells it, split at the dots.
    pub words: Vec<String>,
}

impl Name {
    pub fn new(module: &Path, words: &[impl AsRef<str>]) -> Self {
        Self { module: module.to_owned(), words: words.iter().map(|word| word.as_ref().to_owned()).collect() }
    }
}

pub struct Reference {
    /// The part that has the reference.
    pub from: usize,
    pub to: Name,
    /// The part that must go if the name does.
    pub dependent: usize,
}

#[derive(Default)]
pub struct References {
    /// An override file or an overlay may declare a name again.
    pub declared: BTreeMap<Name, Vec<usize>>,
    pub all: Vec<Reference>,
    /// The folder that each module call leads to, by the caller's folder and the call's name.
    called: BTreeMap<(PathBuf, String), PathBuf>,
    /// The calls with `for_each`, after whose name a reference has a key.
    keyed: BTreeSet<(PathBuf, String)>,
}

impl References {
    /// `root` is the root module's folder.
    pub fn of(nodes: &[Node], root: &Path) -> Self {
        let modules: Vec<PathBuf> = nodes.iter().map(|node| module_of(&node.source.path, root)).collect();
        let mut references = Self::default();
        for (place, node) in nodes.iter().enumerate() {
            references.add_declaration(place, node, &modules[place]);
        }
        for (place, node) in nodes.iter().enumerate() {
            let module = &modules[place];
            if let Some(variable) = references.variable_set_by(node, module) {
                references.all.push(Reference { from: place, to: variable, dependent: place });
            }
            let dependent = owner(nodes, place);
            for name in references.names_read_by(node, module) {
                references.all.push(Reference { from: place, to: name, dependent });
            }
        }
        references
    }

    fn add_declaration(&mut self, place: usize, node: &Node, module: &Path) {
        match (&node.part.keys()[..], &node.part.text) {
            (["module", call, "source"], Some(source)) => {
                self.called.insert((module.to_owned(), call.to_string()), child_folder(module, source));
            }
            (["module", call, "for_each"], _) => {
                self.keyed.insert((module.to_owned(), call.to_string()));
            }
            (["provider", provider, "alias"], Some(alias)) => {
                let block = node.parent.unwrap_or(place);
                self.declared.entry(Name::new(module, &[*provider, alias.as_str()])).or_default().push(block);
            }
            _ => {
                if let Some(words) = node.part.declares() {
                    self.declared.entry(Name::new(module, &words)).or_default().push(place);
                }
            }
        }
    }

    /// A declared name has two or three words, and a reference may go on with attributes.
    pub fn declarations_of(&self, name: &Name) -> Vec<usize> {
        let lengths = 2..=name.words.len().min(3);
        let places = lengths.filter_map(|length| self.declared.get(&Name::new(&name.module, &name.words[..length])));
        places.flatten().copied().collect()
    }

    /// As `declarations_of`. A reference to a module that names no output may read, or wait for, anything in it.
    pub fn needed_by(&self, name: &Name) -> Vec<usize> {
        let mut places = self.declarations_of(name);
        if let Some((inner_module, None)) = self.output_read_by(&name.module, &name.words) {
            let modules = self.with_called_modules(inner_module);
            let inside = self.declared.iter().filter(|(name, _)| modules.contains(name.module.as_path()));
            places.extend(inside.flat_map(|(_, places)| places));
        }
        places
    }

    fn with_called_modules<'a>(&'a self, module: &'a Path) -> BTreeSet<&'a Path> {
        let mut modules = BTreeSet::new();
        let mut waiting = vec![module];
        while let Some(next) = waiting.pop() {
            if modules.insert(next) {
                let calls = self.called.iter().filter(|((caller, _), _)| caller == next);
                waiting.extend(calls.map(|(_, called)| called.as_path()));
            }
        }
        modules
    }

    /// For a reference to a module, its folder, and the output if the reference names one.
    fn output_read_by<'a>(&'a self, module: &Path, words: &'a [String]) -> Option<(&'a Path, Option<&'a str>)> {
        let (inner_module, rest) = self.enter_module(module, words)?;
        let is_keyed = self.keyed.contains(&(module.to_owned(), words[1].clone()));
        let output = if is_keyed { rest.get(1) } else { rest.first() };
        Some((inner_module, output.map(String::as_str)))
    }

    fn called_module(&self, caller: &Path, call: &str) -> Option<&Path> {
        self.called.get(&(caller.to_owned(), call.to_owned())).map(PathBuf::as_path)
    }

    fn variable_set_by(&self, node: &Node, module: &Path) -> Option<Name> {
        match node.part.keys()[..] {
            [name] if is_automatic(&node.source.path) => Some(Name::new(module, &["var", name])),
            ["vars", name] | ["mutate", .., "vars", name] => Some(Name::new(module, &["var", name])),
            ["module", call, name] => Some(Name::new(self.called_module(module, call)?, &["var", name])),
            _ => None,
        }
    }

    fn names_read_by(&self, node: &Node, module: &Path) -> Vec<Name> {
        let mut names = Vec::new();
        for words in &node.part.references {
            // A check names a resource by a string, such as `state["module.m.aws_x.y"]`.
            for address in words.iter().flat_map(|word| outline::references_in(word)) {
                names.extend(self.names_along_address(module, &address));
            }
            names.push(Name::new(module, words));
            if let Some((inner_module, Some(output))) = self.output_read_by(module, words) {
                names.push(Name::new(inner_module, &["output", output]));
            }
        }
        names
    }

    /// An address, and what is left of it in each module that it leads through.
    pub fn names_along_address<'a>(&'a self, mut module: &'a Path, mut address: &'a [String]) -> Vec<Name> {
        let mut names = vec![Name::new(module, address)];
        while let Some((inner_module, rest)) = self.enter_module(module, address)
            && !rest.is_empty()
        {
            module = inner_module;
            address = rest;
            names.push(Name::new(module, address));
        }
        names
    }

    /// For `module.NAME.REST`, that module's folder and the rest.
    fn enter_module<'a>(&'a self, module: &Path, words: &'a [String]) -> Option<(&'a Path, &'a [String])> {
        let [keyword, call, rest @ ..] = words else { return None };
        if keyword != "module" {
            return None;
        }
        Some((self.called_module(module, call)?, rest))
    }
}

/// The folder of the module that a file speaks of. The scenario and `overlays/N` speak of the root module.
fn module_of(file: &Path, root: &Path) -> PathBuf {
    if file == Path::new(SCENARIO) {
        return root.to_owned();
    }
    let folder = file.parent().unwrap_or(root);
    match folder.strip_prefix("overlays") {
        Ok(numbered) => root.join(numbered.iter().skip(1).collect::<PathBuf>()),
        Err(_) => folder.to_owned(),
    }
}
