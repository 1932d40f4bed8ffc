//! A config, open on one release, with a cloud of its own.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use tempfile::TempDir;
use tfrepro_cloud::{Cloud, Operation};
use tfrepro_core::config::Config;
use tfrepro_core::outcome::Outcome;
use tfrepro_core::plan::State;
use tfrepro_core::scenario::{Command, TerraformStep};
use tfrepro_core::source::Mistake;
use tfrepro_terraform::{Setting, Workspace};

use super::Harness;
use super::tools::{Tools, ToolsUsed, Wanted};

pub struct Session {
    pub harness: Arc<Harness>,
    pub cloud: Arc<Cloud>,
    config: Config,
    workspace: Workspace,
    tools: Tools,
    /// `None` when Terraform has changed the state since it was read.
    state: Option<Arc<State>>,
    dropped: BTreeSet<String>,
    folder: TempDir,
}

/// What `--keep` leaves behind.
#[derive(Clone, Debug)]
pub struct Kept {
    pub config: PathBuf,
    pub terraform: PathBuf,
    pub plan: PathBuf,
}

impl Session {
    pub async fn open(harness: &Arc<Harness>, config: Config, wanted: Wanted, used: &mut ToolsUsed) -> Result<Self> {
        let (uses_relay, stopwatch) = (wanted.uses_relay, wanted.stopwatch.clone());
        // The sidecar goes first: it loads moto while all else gets ready.
        let (emulator, tools) = tokio::try_join!(
            harness.emulator(stopwatch.clone()),
            Tools::fetch(&harness.toolchain, &config, wanted, used)
        )?;
        let folder = working_folder().context("cannot make a working folder; TMPDIR moves it")?;
        let cloud = Arc::new(Cloud::start(emulator).await?);
        let setting = Setting {
            terraform: tools.terraform.path.clone(),
            environment: cloud.environment(folder.path())?,
            gateway: cloud.gateway_address(),
            uses_relay,
            cancel: harness.cancel.clone(),
            stopwatch,
        };
        let workspace = Workspace::new(folder.path(), setting)?;
        let mut session = Self {
            harness: Arc::clone(harness),
            cloud,
            config,
            workspace,
            tools,
            state: Some(Arc::default()),
            dropped: BTreeSet::new(),
            folder,
        };
        session.sync().await?;
        let cache = harness.toolchain.cache();
        cache.shrink_to(cache.max_bytes())?;
        Ok(session)
    }

    async fn sync(&mut self) -> Result<()> {
        let copy = self.config.working_copy()?;
        self.dropped.extend(copy.dropped.iter().cloned());
        let providers = self.tools.providers(&self.harness.toolchain, &self.config).await?;
        self.workspace.sync(copy, providers).await
    }

    pub async fn mutate(&mut self, edit: impl FnOnce(&mut Config) -> Result<(), Mistake>) -> Result<()> {
        edit(&mut self.config)?;
        self.sync().await
    }

    pub async fn terraform(&mut self, step: &TerraformStep, load_plan: bool) -> Result<Outcome> {
        self.state.take_if(|_| step.command != Command::Plan);
        let mut outcome = self.workspace.run(step, load_plan || self.config.has_added_keys()).await?;
        self.config.confirm_additions(&outcome)?;
        self.cloud.end_step(&mut outcome).await?;
        Ok(outcome)
    }

    pub async fn call(&self, operation: &Operation, region: &str, input: serde_json::Value) -> Result<Outcome> {
        let mut outcome = self.cloud.call(operation, region, input).await?;
        self.cloud.end_step(&mut outcome).await?;
        Ok(outcome)
    }

    pub async fn state(&mut self) -> Result<Arc<State>> {
        let state = match self.state.take() {
            Some(state) => state,
            None => Arc::new(self.workspace.state().await?),
        };
        Ok(Arc::clone(self.state.insert(state)))
    }

    pub fn keep(&mut self) -> Kept {
        self.folder.disable_cleanup(true);
        Kept {
            config: self.workspace.root(),
            terraform: self.tools.terraform.path.clone(),
            plan: self.workspace.plan_file(),
        }
    }

    /// Where the run departs from the config as written.
    pub fn notes(&self) -> Vec<String> {
        let dropped = Vec::from_iter(self.dropped.iter().map(String::as_str)).join(", ");
        let dropped = (!dropped.is_empty()).then(|| format!("dropped from the copy of the config: {dropped}"));
        dropped.into_iter().chain(self.tools.notes.iter().cloned()).collect()
    }
}

/// Providers put their sockets inside it, and a socket's path has room for about 100 bytes.
fn working_folder() -> std::io::Result<TempDir> {
    const LONGEST_PARENT: usize = 60;
    let parent =
        Some(std::path::absolute(std::env::temp_dir())?).filter(|parent| parent.as_os_str().len() <= LONGEST_PARENT);
    tempfile::Builder::new().prefix("tfrepro-").tempdir_in(parent.unwrap_or_else(|| "/tmp".into()))
}
