//! Reads a config's folder, and the local modules that it reaches.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::file::{CodeFile, is_code};
use super::{Config, Module, child_folder, is_local};
use crate::source::{Mistake, Source};

const FILE_LIMIT: usize = 10_000;
const SIZE_LIMIT: u64 = 100_000_000;

impl Config {
    pub fn load(folder: &Path) -> Result<Self, Mistake> {
        let root = resolve_folder(folder)?;
        let mut config = Self {
            root: root.clone(),
            modules: BTreeMap::new(),
            assets: BTreeMap::new(),
            variables: BTreeMap::new(),
            additions: Vec::new(),
        };
        config.add_module(&root, root.clone())?;
        if config.root_module().files.is_empty() {
            let mistake = Mistake::new(format!("{} holds no .tf files", folder.display()));
            return Err(mistake.help("point `config` at the Terraform config's folder, relative to the scenario"));
        }
        config.add_called_modules(&mut vec![root])?;
        Ok(config)
    }

    /// Loads what the last module of `callers` calls, unless it is loaded already.
    pub(super) fn add_called_modules(&mut self, callers: &mut Vec<PathBuf>) -> Result<(), Mistake> {
        let Some(folder) = callers.last().cloned() else { return Ok(()) };
        let module = self.modules[&folder].clone();
        for source in module.calls().into_values() {
            if !is_local(source.value) {
                let mistake =
                    source.at.mistake("modules from a registry or a URL are not supported by this release of tfrepro");
                return Err(
                    mistake.help("copy the module next to the config, and give a source that starts with ./ or ../")
                );
            }
            let child = child_folder(&folder, source.value);
            let origin =
                resolve_folder(&module.origin.join(source.value.replace('\\', "/"))).map_err(|m| m.at(&source.at))?;
            if callers.iter().any(|caller| self.modules[caller].origin == origin) {
                return Err(source.at.mistake("this module calls itself").help("break the cycle"));
            }
            if !self.modules.contains_key(&child) {
                self.add_module(&child, origin)?;
            }
            callers.push(child);
            self.add_called_modules(callers)?;
            callers.pop();
        }
        Ok(())
    }

    fn add_module(&mut self, folder: &Path, origin: PathBuf) -> Result<(), Mistake> {
        let mut files = Vec::new();
        for relative in files_to_copy(&origin)? {
            if is_code(&relative) && relative.components().count() == 1 {
                files.push(Arc::new(CodeFile::parse(Source::read(&origin.join(&relative))?)?));
            } else {
                self.assets.insert(folder.join(&relative), origin.join(&relative));
            }
        }
        files.sort_by_key(|file| file.is_override());
        self.modules.insert(folder.to_owned(), Module { origin, files });
        Ok(())
    }
}

fn resolve_folder(folder: &Path) -> Result<PathBuf, Mistake> {
    folder.canonicalize().ok().filter(|resolved| resolved.is_dir()).ok_or_else(|| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let siblings = folder.parent().into_iter().flat_map(Path::read_dir).flatten().flatten();
        let folders =
            siblings.filter(|entry| entry.path().is_dir()).map(|entry| entry.file_name().display().to_string());
        Mistake::new(format!("{} is not a folder", folder.display())).suggest(&name, folders)
    })
}

fn is_left_out(name: &str) -> bool {
    name.contains(".tfstate") || name.starts_with(".terraform") || name == ".git"
}

fn files_to_copy(folder: &Path) -> Result<Vec<PathBuf>, Mistake> {
    let walk = WalkDir::new(folder).follow_links(true).min_depth(1).sort_by_file_name();
    let (mut files, mut bytes) = (Vec::new(), 0);
    let unreadable = |error: walkdir::Error| Mistake::new(format!("cannot copy the config: {error}"));
    for entry in walk.into_iter().filter_entry(|entry| !is_left_out(&entry.file_name().to_string_lossy())) {
        let entry = match entry {
            // Editors leave dangling links as lock files.
            Err(error) if error.path().is_some_and(|path| !path.exists() && path.is_symlink() && !is_code(path)) => {
                continue;
            }
            entry => entry.map_err(unreadable)?,
        };
        if entry.file_type().is_dir() {
            continue;
        }
        if !entry.file_type().is_file() {
            let message = format!("{} is not a regular file", entry.path().display());
            return Err(Mistake::new(message).help("move it out of the config's folder"));
        }
        bytes += entry.metadata().map_err(unreadable)?.len();
        files.extend(entry.path().strip_prefix(folder).map(Path::to_owned));
        if files.len() > FILE_LIMIT || bytes > SIZE_LIMIT {
            let message = format!("{} is past the limit of 100 MB and 10,000 files for a config", folder.display());
            return Err(Mistake::new(message).help("give the config a folder of its own"));
        }
    }
    Ok(files)
}
