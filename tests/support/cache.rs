//! The real cache, and small ones that borrow from it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Once;

use serde_json::Value as Json;
use tempfile::TempDir;
use tfrepro_core::version::Version;

use super::{Project, Ran, tfrepro};

/// Every cache entry, after making sure that the cache has the given aws releases.
pub fn cache_with(releases: &[&str]) -> Vec<Json> {
    let project = Project::new("provider \"aws\" {}\n");
    project.scenario("warm", "plan {\n  expect { that = plan.empty }\n}");
    let mut command = project.command(&["run", "."]);
    for release in releases {
        command.args(["--provider-version", release]);
    }
    Ran::of(&mut command).exits(0);
    entries()
}

/// Every cache entry, after making sure of Terraform, moto and the default aws release.
pub fn usual_entries() -> Vec<Json> {
    static FETCHED: Once = Once::new();
    FETCHED.call_once(|| _ = cache_with(&["3.5.0"]));
    entries()
}

pub fn entries() -> Vec<Json> {
    Ran::of(&mut tfrepro(&["cache", "list", "--json"])).json()["entries"].as_array().unwrap().clone()
}

/// A throwaway cache that borrows some binaries of the real one.
pub struct SmallCache(TempDir);

impl SmallCache {
    pub fn with(wanted: &[(&str, Option<&str>)]) -> Self {
        let entries = usual_entries();
        let cache = TempDir::new().unwrap();
        for (name, version) in wanted {
            let binary = cached_binary(&entries, name, *version);
            let source = binary.ancestors().find(|folder| folder.join("entry.json").exists()).unwrap();
            let copy = cache.path().join("entries").join(source.file_name().unwrap());
            fs::create_dir_all(&copy).unwrap();
            fs::copy(source.join("entry.json"), copy.join("entry.json")).unwrap();
            let top = binary.strip_prefix(source).unwrap().components().next().unwrap();
            std::os::unix::fs::symlink(source.join(top), copy.join(top)).unwrap();
        }
        Self(cache)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

/// The binary of that name and version or, with no version, the newest.
pub fn cached_binary(entries: &[Json], name: &str, version: Option<&str>) -> PathBuf {
    let fitting = entries
        .iter()
        .filter(|entry| entry["name"] == name && version.is_none_or(|version| entry["version"] == version));
    // Of entries that a hash names, this gives the most recently used.
    let entry = fitting.rev().max_by_key(|entry| entry["version"].as_str().unwrap().parse::<Version>().ok());
    entry.unwrap()["binary"].as_str().unwrap().into()
}
