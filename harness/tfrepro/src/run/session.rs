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
use tfrepro_terraform::Workspace;

use super::Harness;
use super::tools::{Tools, ToolsUsed, Wanted};

pub struct Session {
    pub harness: Arc<Harness>,
    pub cloud: Cloud,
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
        let (tools, emulator) =
            tokio::try_join!(Tools::fetch(&harness.toolchain, &config, wanted, used), harness.emulator())?;
        let folder = tempfile::Builder::new()
            .prefix("tfrepro-")
            .tempdir()
            .context("cannot make a working folder; TMPDIR moves it")?;
        let cloud = Cloud::start(emulator).await?;
        let workspace = Workspace::new(
            &tools.terraform.path,
            folder.path(),
            cloud.environment(folder.path())?,
            harness.cancel.clone(),
        )?;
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
        let mut outcome = self.workspace.run(step, load_plan).await?;
        if let Some(mistake) = self.config.blame(&outcome.error) {
            return Err(mistake.into());
        }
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
