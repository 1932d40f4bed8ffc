//! Configs and states to upgrade.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use super::{Project, Ran};

/// Made by random 3.1.0, this is replaced by 3.4.1 alone.
pub const NULL_KEEPER: &str = "resource \"random_pet\" \"kept\" {\n  keepers = { unset = null }\n}\n";
pub const TO_THE_BAD_RANDOM: [&str; 4] = ["--from", "3.1.0", "--to", "3.4.1"];
pub const FROM_STATE: [&str; 2] = ["--state", "prod.tfstate"];
pub const SECRET: &str = "Planted-in-the-state-7";

pub fn upgrade(project: &Project, releases: [&str; 4], more: &[&str]) -> Ran {
    Ran::of(project.command(&["upgrade", ".", "--json"]).args(releases).args(more))
}

/// A project whose `prod.tfstate` is what a real apply on that release left.
pub fn applied(config: &str, provider: &str, release: &str) -> Project {
    let project = Project::new(config);
    let scenario = format!(
        "config = {:?}\nprovider {provider:?} {{ versions = [{release:?}] }}\napply {{\nexpect {{ that = length(state) > 0 }}\n}}\n",
        project.path()
    );
    let maker = Project::new("");
    maker.write("s.hcl", scenario);
    let ran = Ran::of(maker.command(&["run", "s.hcl", "--keep", "--json"]).env("TMPDIR", maker.path()));
    let kept = ran.exits(0).result("s")["kept"].as_str().unwrap().to_owned();
    project.write("prod.tfstate", fs::read(Path::new(&kept).join("terraform.tfstate")).unwrap());
    project
}

pub fn files_with(text: &str, folder: &Path) -> Vec<String> {
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        if String::from_utf8_lossy(&fs::read(entry.path()).unwrap_or_default()).contains(text) {
            found.push(entry.path().display().to_string());
        }
    }
    found
}
