//! Reads the user's files for `core`, and writes the private copy of a config.

use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use serde::de::DeserializeOwned;
use tfrepro_core::config::{Config, Content, WorkingCopy, is_code, is_left_out};
use tfrepro_core::document;
use tfrepro_core::files::{CONFIG_BYTES_LIMIT, CONFIG_FILES_LIMIT, Files};
use tfrepro_core::source::{Mistake, Source};
use walkdir::WalkDir;

const SCENARIO_BYTES_LIMIT: u64 = 1_000_000;

#[derive(Debug)]
pub struct Disk;

impl Files for Disk {
    fn bytes(&self, file: &Path) -> Result<Vec<u8>, Mistake> {
        fs::read(file).map_err(|error| Mistake::new(format!("cannot read {}: {error}", file.display())))
    }

    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let mut names: Vec<String> = entries.map(|entry| entry.file_name().display().to_string()).collect();
        names.sort();
        names
    }

    fn size(&self, file: &Path) -> Option<u64> {
        file.metadata().ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len())
    }

    fn config_files(&self, folder: &Path) -> Result<Vec<PathBuf>, Mistake> {
        let unreadable = |error: walkdir::Error| Mistake::new(format!("cannot copy the config: {error}"));
        let walk = WalkDir::new(folder).follow_links(true).min_depth(1).sort_by_file_name();
        let mut files = Vec::new();
        let mut folders = 0;
        let mut bytes = 0;
        for entry in walk.into_iter().filter_entry(|entry| !is_left_out(&entry.file_name().to_string_lossy())) {
            let entry = match entry {
                Err(error) if error.path().is_some_and(is_an_editors_lock) => continue,
                entry => entry.map_err(unreadable)?,
            };
            if entry.file_type().is_dir() {
                folders += 1;
            } else if entry.file_type().is_file() {
                bytes += entry.metadata().map_err(unreadable)?.len();
                files.extend(entry.path().strip_prefix(folder).map(Path::to_owned));
            } else if entry.file_type().is_socket() {
                // An editor's or a tool's, which no config can read.
                continue;
            } else {
                let message = format!("{} is not a regular file", entry.path().display());
                return Err(Mistake::new(message).help("move it out of the config's folder"));
            }
            if files.len().max(folders) > CONFIG_FILES_LIMIT || bytes > CONFIG_BYTES_LIMIT {
                let message = format!(
                    "{} is past the limit of 100 MB and 10,000 files or folders for a config",
                    folder.display()
                );
                return Err(Mistake::new(message).help("give the config a folder of its own"));
            }
        }
        Ok(files)
    }
}

/// Editors leave dangling links as lock files.
pub fn is_an_editors_lock(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_needed = is_code(path) || (name.ends_with(".hcl") && !name.starts_with('.'));
    path.is_symlink() && matches!(path.try_exists(), Ok(false)) && !is_needed
}

pub fn read_text(file: &Path) -> Result<Arc<Source>, Mistake> {
    Disk.text(file)
}

/// Refuses a larger file without reading it, and a special one, whose size says nothing.
pub fn read_text_at_most(file: &Path, bytes: u64, limit: &str, help: &str) -> Result<Arc<Source>, Mistake> {
    if let Ok(metadata) = file.metadata() {
        if !metadata.is_file() {
            return Err(Mistake::new(format!("{} is not a regular file", file.display())));
        }
        if metadata.len() > bytes {
            return Err(Mistake::new(format!("{} is larger than {limit}", file.display())).help(help));
        }
    }
    read_text(file)
}

pub fn read_scenario(file: &Path) -> Result<Arc<Source>, Mistake> {
    let help = "move large values into the config's folder";
    read_text_at_most(file, SCENARIO_BYTES_LIMIT, "the limit of 1 MB for a scenario", help)
}

/// JSON that tfrepro stored. `what` names its kind, as in "the results of a nightly".
pub fn read_document<T: DeserializeOwned>(file: &Path, what: &str) -> Result<T, Mistake> {
    document::read(file, || fs::File::open(file), what)
}

pub fn read_config(folder: &Path) -> Result<Config, Mistake> {
    Config::load(Arc::new(Disk), folder, None)
}

/// Brings `folder`, which holds `previous`, up to date.
pub fn write_copy(copy: &WorkingCopy, folder: &Path, previous: &WorkingCopy) -> io::Result<()> {
    for relative in previous.files.keys() {
        let path = folder.join(relative);
        if !copy.files.contains_key(relative) && path.exists() {
            fs::remove_file(path)?;
        }
    }
    for (relative, content) in &copy.files {
        if previous.files.get(relative) == Some(content) {
            continue;
        }
        let path = folder.join(relative);
        if let Some(parent) = path.parent() {
            fs::create_dir_all(parent)?;
        }
        if path.exists() {
            // The earlier copy may be read-only.
            fs::remove_file(&path)?;
        }
        match content {
            Content::Text(text) => fs::write(path, text)?,
            Content::CopyOf(origin) => {
                fs::copy(origin, path)?;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_has_left_the_copy_leaves_the_disk() {
        let folder = tempfile::tempdir().unwrap();
        let empty = WorkingCopy::default();
        let mut copy = WorkingCopy::default();
        copy.files.insert("extra.tf".into(), Content::Text(String::new()));
        write_copy(&copy, folder.path(), &empty).unwrap();
        assert_eq!(Disk.names_in(folder.path()), ["extra.tf"]);
        write_copy(&empty, folder.path(), &copy).unwrap();
        assert!(Disk.names_in(folder.path()).is_empty());
    }
}
