//! The private folder, providers and environment that Terraform runs with.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tfrepro_core::config::WorkingCopy;
use tfrepro_core::provider::ProviderSource;
use tfrepro_core::scenario::DEFAULT_TIMEOUT;
use tfrepro_core::version::Version;
use tokio::process::Command;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::process::{self, Ending};

#[derive(Clone, Debug, PartialEq)]
pub struct Provider {
    pub source: ProviderSource,
    pub version: Version,
    pub binary: PathBuf,
}

pub struct Workspace {
    terraform: PathBuf,
    folder: PathBuf,
    environment: Vec<(String, OsString)>,
    copy: WorkingCopy,
    providers: Vec<Provider>,
    pub(crate) cancel: CancellationToken,
}

impl Workspace {
    /// Terraform and its providers see `extra_environment`, a private HOME, and nothing of the user's.
    pub fn new(
        terraform: &Path,
        folder: &Path,
        extra_environment: Vec<(String, OsString)>,
        cancel: CancellationToken,
    ) -> Result<Self> {
        let (home, scratch) = (folder.join("home"), folder.join("tmp"));
        fs::create_dir(&home)?;
        fs::create_dir(&scratch)?;
        let fixed = [
            ("HOME", home.into()),
            ("TMPDIR", scratch.into()),
            ("PATH", "/usr/local/bin:/usr/bin:/bin".into()),
            ("CHECKPOINT_DISABLE", "1".into()),
            ("TF_IN_AUTOMATION", "1".into()),
        ];
        Ok(Self {
            terraform: terraform.to_owned(),
            folder: folder.to_owned(),
            environment: fixed
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value))
                .chain(extra_environment)
                .collect(),
            copy: WorkingCopy::default(),
            providers: Vec::new(),
            cancel,
        })
    }

    /// The copy of the root module, which also holds the state.
    pub fn root(&self) -> PathBuf {
        self.folder.join("config").join(&self.copy.root)
    }

    pub(crate) fn variables_file(&self) -> PathBuf {
        self.folder.join("scenario.tfvars.json")
    }

    pub fn plan_file(&self) -> PathBuf {
        self.folder.join("last.tfplan")
    }

    /// Puts a config and its providers in place, as `terraform init` would.
    pub async fn sync(&mut self, copy: WorkingCopy, providers: Vec<Provider>) -> Result<()> {
        copy.write(&self.folder.join("config"), &self.copy).context("cannot write the copy of the config")?;
        fs::write(self.variables_file(), &copy.variables)?;
        let modules_changed = copy.module_calls != self.copy.module_calls;
        self.copy = copy;
        if providers != self.providers {
            install_providers(&self.root(), &providers).context("cannot link the providers into the copy")?;
            self.providers = providers;
        }
        if modules_changed {
            self.output(&["get", "-no-color"]).await?;
        }
        Ok(())
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.terraform);
        command.current_dir(self.root()).env_clear().envs(self.environment.iter().cloned());
        command
    }

    /// Runs a command that is our own business, not a step's: its failure is no evidence.
    pub(crate) async fn output(&self, arguments: &[impl AsRef<std::ffi::OsStr>]) -> Result<Vec<u8>> {
        let mut command = self.command();
        command.args(arguments);
        let finished = process::run(command, Instant::now() + DEFAULT_TIMEOUT, &self.cancel).await?;
        let message = finished.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
        ensure!(
            finished.ending == Ending::Succeeded,
            "terraform {} failed: {message}",
            arguments[0].as_ref().display()
        );
        Ok(finished.stdout)
    }
}

/// `init` would hash each provider, and record hashes that make every later command do the same.
fn install_providers(root: &Path, providers: &[Provider]) -> Result<()> {
    let installed = root.join(".terraform/providers");
    if installed.exists() {
        fs::remove_dir_all(&installed)?;
    }
    let os = if cfg!(target_os = "macos") { "darwin" } else { std::env::consts::OS };
    let architecture = std::env::consts::ARCH.replace("x86_64", "amd64").replace("aarch64", "arm64");
    let mut lock = String::new();
    for Provider { source, version, binary } in providers {
        // A prerelease would satisfy no constraint.
        let version = Version::new(version.major, version.minor, version.patch);
        let folder = installed.join(source.qualified()).join(version.to_string()).join(format!("{os}_{architecture}"));
        fs::create_dir_all(&folder)?;
        symlink(binary, folder.join(format!("terraform-provider-{}", source.name)))?;
        lock += &format!("provider \"{}\" {{\n  version = \"{version}\"\n}}\n", source.qualified());
    }
    Ok(fs::write(root.join(".terraform.lock.hcl"), lock)?)
}
