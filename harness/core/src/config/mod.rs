//! A Terraform config held in memory. The user's files are only ever read.

mod above;
#[cfg(test)]
mod above_tests;
mod addition;
mod commented_out;
mod edit;
mod estimate;
mod export;
mod file;
pub(crate) mod in_memory;
mod inputs;
mod instances;
mod load;
mod named_paths;
pub mod outline;
mod providers;
mod remote;
pub mod removal;
mod requirements;
mod seal;
mod sensitive;
mod single;
pub(crate) mod sources;
mod stored;
mod strip;
mod syntax;
mod templates;
#[cfg(test)]
pub(crate) mod tests;
mod timestamps;
pub mod trust;
mod variables;
mod warnings;
mod written;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::export::{Export, Layout};
use self::file::CodeFile;
pub use self::file::{NewValue, is_code};
pub use self::load::{Library, is_left_out};
pub use self::remote::{FetchedFolders, RemoteModule};
pub use self::requirements::Requirements;
pub use self::seal::{Block, Cut, RECORDS, Seal, Sealed, Unrecorded};
pub use self::sources::Sources;
pub use self::strip::{Content, WorkingCopy};
use self::syntax::Node;
pub use self::variables::{is_automatic, parse_variables};
pub use self::written::{Form, Written};
use crate::files::Files;
use crate::path::{AttributePath, Segment};
use crate::provider::ProviderSource;
use crate::source::{Located, Mistake, Source};
use crate::value::Fields;

/// Paths are absolute and say where Terraform would look for a file, symlinks unresolved.
#[derive(Clone, Debug)]
pub struct Config {
    files: Arc<dyn Files>,
    root: PathBuf,
    /// The root module and every local module that it reaches, by folder.
    modules: BTreeMap<PathBuf, Module>,
    /// Every other file in those folders, and where its content is.
    assets: Arc<BTreeMap<PathBuf, PathBuf>>,
    /// Where the content is of those of them that give variables their values.
    automatic_files: Vec<PathBuf>,
    fetched: BTreeMap<RemoteModule, PathBuf>,
    variables: Fields,
    /// What `set` has added since the last plan.
    additions: Vec<addition::Addition>,
    /// The folder of a bundle, outside which nothing may be read.
    boundary: Option<PathBuf>,
}

#[derive(Clone, Debug)]
struct Module {
    /// The folder with symlinks resolved, from which `../` starts.
    origin: PathBuf,
    /// In the order that Terraform merges them: override files last.
    files: Vec<Arc<CodeFile>>,
}

struct ModuleCall<'a> {
    source: Located<&'a str>,
    version: Option<&'a str>,
    /// What `providers` passes in, by the name that the module knows it under.
    providers: BTreeMap<String, ProviderSource>,
}

impl Module {
    /// The top-level blocks of one type, by their first label.
    fn blocks<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = (&'a CodeFile, &'a Node)> {
        self.files.iter().flat_map(move |file| file.root.under(kind).map(move |node| (&**file, node)))
    }

    /// The module calls by name. An override file has the last word.
    fn calls(&self) -> BTreeMap<&str, ModuleCall<'_>> {
        let mut calls = BTreeMap::<&str, ModuleCall<'_>>::new();
        for (file, block) in self.blocks("module") {
            let name = block.key.as_str();
            let (mut source, mut version, mut providers) = match calls.remove(name) {
                Some(earlier) => (Some(earlier.source), earlier.version, earlier.providers),
                None => (None, None, BTreeMap::new()),
            };

            for node in block.named("source") {
                if let Some(text) = node.text() {
                    source = Some(Located { value: text, at: file.locate(node) });
                    break;
                }
            }
            if let Some(text) = block.text_of("version") {
                version = Some(text);
            }
            for passed in block.under("providers") {
                if let Ok(provider) = self.provider_source(file.provider_named_by(passed)) {
                    providers.insert(passed.key.clone(), provider);
                }
            }

            if let Some(source) = source {
                calls.insert(name, ModuleCall { source, version, providers });
            }
        }
        calls
    }

    /// Terraform would load a module that we have not seen, and so have neither checked nor stripped.
    fn refuse_computed_calls(&self) -> Result<(), Mistake> {
        for (file, call) in self.blocks("module") {
            let is_plain = |node: &Node| node.text().is_some_and(|text| !text.contains("${") && !text.contains("%{"));
            if let Some(computed) = call.named("source").chain(call.named("version")).find(|node| !is_plain(node)) {
                let mistake =
                    file.locate(computed).mistake(format!("a module's `{}` must be a plain string", computed.key));
                return Err(mistake.help("write its value out"));
            }
        }
        Ok(())
    }

    fn addresses(&self) -> Vec<String> {
        let mut addresses: Vec<_> = self.blocks("module").map(|(_, call)| format!("module.{}", call.key)).collect();
        for (kind, prefix) in [("resource", ""), ("data", "data.")] {
            for (_, by_type) in self.blocks(kind) {
                addresses.extend(by_type.members().map(|resource| format!("{prefix}{}.{}", by_type.key, resource.key)));
            }
        }
        addresses
    }
}

impl Config {
    fn root_module(&self) -> &Module {
        &self.modules[&self.root]
    }

    /// Each `.tf` and `.tf.json` file, as edited so far.
    pub fn code(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.modules.values().flat_map(|module| &module.files).map(|file| &file.source)
    }

    /// Every other file that a run reads.
    pub fn other_files(&self) -> impl Iterator<Item = PathBuf> {
        let mut files: Vec<PathBuf> = self.assets.values().cloned().collect();
        files.extend(self.files_above().unwrap_or_default().files.into_values());
        if self.files.exists(&self.lock_file()) {
            files.push(self.lock_file());
        }
        files.into_iter()
    }

    /// OpenTofu would load such a file as it is, with nothing stripped from it.
    pub fn tofu_file(&self) -> Option<&Path> {
        let is_tofu =
            |path: &Path| [".tofu", ".tofu.json"].iter().any(|ending| path.to_string_lossy().ends_with(ending));
        let is_loaded = |path: &Path| path.parent().is_some_and(|folder| self.modules.contains_key(folder));
        self.assets.iter().find(|(path, _)| is_tofu(path) && is_loaded(path)).map(|(_, origin)| origin.as_path())
    }

    fn lock_file(&self) -> PathBuf {
        self.root.join(".terraform.lock.hcl")
    }

    /// Checks that the config declares a resource or module. Instance keys are left to the plan.
    pub fn find_address(&self, address: &Located<AttributePath>) -> Result<(), Mistake> {
        let mut folder = self.root.clone();
        let mut rest = &address.value.0[..];
        while let Some(module) = self.modules.get(&folder) {
            let length = if rest.first() == Some(&Segment::Name("data".into())) { 3 } else { 2 };
            let (head, tail) = rest.split_at(length.min(rest.len()));
            let wanted = AttributePath(head.to_vec()).to_string();
            if !module.addresses().contains(&wanted) {
                let mistake = address.at.mistake(format!("the config has no `{wanted}`"));
                return Err(mistake.suggest(&wanted, module.addresses()));
            }

            let inner = match tail {
                [Segment::Index(_) | Segment::Key(_), after_instance @ ..] => after_instance,
                _ => tail,
            };
            if inner.is_empty() {
                break;
            }

            let Some(name) = wanted.strip_prefix("module.") else { break };
            let Some(child) = self.folder_of_call(&folder, name) else { break };
            folder = child;
            rest = inner;
        }
        Ok(())
    }
}

fn is_local(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"].iter().any(|prefix| source.starts_with(prefix))
}

/// Resolves `..` by the path alone.
pub fn child_folder(parent: &Path, source: &str) -> PathBuf {
    let mut folder = parent.to_owned();
    for part in source.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => {
                folder.pop();
            }
            name => folder.push(name),
        }
    }
    folder
}
