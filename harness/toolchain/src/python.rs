//! A private Python with hash-locked packages, and the sidecar's own source.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use tokio::process::Command;

use crate::cache::{Installed, Lease};
use crate::digest::{fingerprint, sha256_of};
use crate::progress::Task;
use crate::settings::Source;
use crate::{Tool, Toolchain, installer};

const PYTHON: &str = "python=3.13";

impl Toolchain {
    /// The lease's binary is the interpreter. `requirements` must give a hash for every package.
    pub async fn python(&self, name: &str, requirements: &str) -> Result<Lease> {
        let install = async |folder: PathBuf| {
            ensure!(
                self.sources.contains(&Source::CondaForge),
                "{name} is not in the cache; add conda-forge to TFREPRO_SOURCES"
            );
            let micromamba = self.newest(&Tool::Micromamba).await?;
            // An environment cannot be moved, so it is built in place.
            let (prefix, scratch) = (folder.join("env"), tempfile::tempdir_in(&folder)?);

            let task = Task::start(&self.progress, "Python");
            let mut create = Command::new(&micromamba.binary);
            create.args([
                "create",
                "--yes",
                "--quiet",
                "--no-rc",
                "--override-channels",
                "--channel",
                self.conda.channel.base_url.as_str(),
            ]);
            create.arg("--prefix").arg(&prefix).args([PYTHON, "uv"]);
            create.envs(["HOME", "XDG_CACHE_HOME", "MAMBA_ROOT_PREFIX"].map(|name| (name, scratch.path())));
            installer::run(&mut create).await?;
            drop(task);

            let _task = Task::start(&self.progress, name);
            let (python, lock) = (prefix.join("bin/python"), scratch.path().join("requirements.txt"));
            fs::write(&lock, requirements)?;
            let mut add = Command::new(prefix.join("bin/uv"));
            add.args([
                "pip",
                "install",
                "--require-hashes",
                "--no-deps",
                "--only-binary",
                ":all:",
                "--no-cache",
                "--native-tls",
            ]);
            add.arg("--python").arg(&python).args(["--requirement", "requirements.txt"]).current_dir(scratch.path());
            installer::run(&mut add).await?;
            Ok(Installed { binary: python, source: Source::CondaForge.to_string() })
        };
        // Any other name would make users fetch their entry again.
        let version = sha256_of([PYTHON, requirements].concat().as_bytes());
        self.cache.acquire(name, &version[..12], install).await.with_context(|| format!("could not install {name}"))
    }

    /// Writes out files that are embedded in tfrepro. The lease's binary is the first of them.
    pub async fn unpack(&self, name: &str, files: &[(&str, &str)]) -> Result<Lease> {
        let install = async |folder: PathBuf| {
            files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
            Ok(Installed {
                binary: folder.join(files.first().context("nothing to unpack")?.0),
                source: "tfrepro".to_owned(),
            })
        };
        self.cache.acquire(name, &fingerprint(files.iter().flat_map(|(name, text)| [*name, *text])), install).await
    }
}
