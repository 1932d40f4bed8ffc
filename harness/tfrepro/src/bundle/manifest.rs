//! `manifest.json`: what a bundle recorded, and with which tools.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tfrepro_core::source::Mistake;
use tfrepro_core::verdict::Verdict;
use tfrepro_core::version::{Cli, Version};

use crate::package::Files;
use crate::report::json;
use crate::run::{BinaryUsed, RunResult};

pub const MANIFEST: &str = "manifest.json";

/// Users keep these. A new field needs a default, and none may be renamed or removed.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub tfrepro: String,
    pub platform: String,
    pub cloud: String,
    pub runs: Vec<Recorded>,
    /// The SHA-256 of every other file.
    pub files: BTreeMap<PathBuf, String>,
}

#[derive(Serialize, Deserialize)]
pub struct Recorded {
    pub version: Version,
    pub terraform: Version,
    pub cli: Cli,
    pub verdict: Verdict,
    pub modelled: Vec<String>,
    pub tools: Vec<BinaryUsed>,
}

impl Manifest {
    pub fn new(runs: &[RunResult], files: &Files) -> Self {
        let recorded = |run: &RunResult| {
            Some(Recorded {
                version: run.tools.provider_version.clone()?,
                terraform: run.tools.terraform_version.clone()?,
                cli: run.tools.cli,
                verdict: run.verdict,
                modelled: run.modelled.iter().map(|behaviour| behaviour.name.clone()).collect(),
                tools: run.tools.binaries.clone(),
            })
        };
        Self {
            tfrepro: env!("CARGO_PKG_VERSION").to_owned(),
            platform: tfrepro_terraform::platform(),
            cloud: runs.first().and_then(|run| run.cloud.clone()).unwrap_or_else(|| "none".to_owned()),
            runs: runs.iter().filter_map(recorded).collect(),
            files: files
                .0
                .iter()
                .map(|(path, content)| (path.clone(), tfrepro_toolchain::sha256_of(content)))
                .collect(),
        }
    }

    /// `bundle` is the zip that `files` came from.
    pub fn read(bundle: &Path, files: &Files) -> Result<Self, Mistake> {
        let unfit = |what: &str| {
            Mistake::new(format!("{} {what}", bundle.display())).help("give a zip file that `tfrepro bundle` made")
        };
        let content = files.0.get(Path::new(MANIFEST)).ok_or_else(|| unfit("has no manifest.json at its top"))?;
        let manifest: Self =
            json::parse(&bundle.join(MANIFEST), &String::from_utf8_lossy(content), "a bundle's manifest")?;
        if !(1..=100).contains(&manifest.runs.len())
            || manifest.runs.iter().any(|run| run.verdict == Verdict::Inconclusive)
        {
            return Err(unfit("must record from 1 to 100 runs, each with a definite verdict"));
        }
        Ok(manifest)
    }

    /// What `version` is held against: its own run or, failing that, the one that showed the bug.
    pub fn counterpart(&self, version: Option<&Version>, terraform: Option<&Version>) -> &Recorded {
        let likeness = |run: &&Recorded| {
            let is_same = Some(&run.version) == version;
            (is_same, is_same && Some(&run.terraform) == terraform, run.verdict == Verdict::Reproduced)
        };
        self.runs.iter().max_by_key(likeness).unwrap_or(&self.runs[0])
    }

    pub fn edited<'a>(&'a self, files: &'a Files) -> impl Iterator<Item = &'a Path> {
        let is_edited = |(path, content): &(&PathBuf, &Vec<u8>)| {
            self.files.get(*path) != Some(&tfrepro_toolchain::sha256_of(content))
        };
        files.0.iter().filter(is_edited).map(|(path, _)| path.as_path()).filter(|path| *path != Path::new(MANIFEST))
    }
}
