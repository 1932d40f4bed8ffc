//! The private folder, providers and environment that Terraform runs with.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use serde_json::Value as Json;
use tfrepro_clock::{Clock, Gate};
use tfrepro_core::config::WorkingCopy;
use tfrepro_core::outcome::{Culprit, Trouble};
use tfrepro_core::provider::ProviderSource;
use tfrepro_core::scenario::DEFAULT_TIMEOUT;
use tfrepro_core::schema::Schema;
use tfrepro_core::version::{Cli, Version};
use tfrepro_host::disk;
use tfrepro_host::free_space::FreeSpace;
use tfrepro_host::timings::{Part, Stopwatch};
use tokio::process::Command;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::process::{self, Ending, Finished, Purpose};
use crate::relay::{Launcher, Memo, Relay};
use crate::{DebugLog, InFlight, links};

pub(crate) const COPY: &str = "config";
/// Terraform loads a file of this name by itself and last, so that it wins as a scenario's variables do.
pub const LAST_VARIABLES: &str = "zzz.auto.tfvars.json";

#[derive(Clone, Debug, PartialEq)]
pub struct Provider {
    pub source: ProviderSource,
    pub version: Version,
    pub binary: PathBuf,
    /// A folder for the relay's memos, and the binary's hash. `None` outside the cache.
    pub memo_store: Option<(PathBuf, String)>,
    /// Whether its clock is to be the run's.
    pub follows_clock: bool,
    /// Whether it must start with no network, which only the relay can see to.
    pub is_cut_off: bool,
}

#[derive(Clone)]
pub struct Setting {
    pub terraform: PathBuf,
    pub cli: Cli,
    /// All that Terraform and providers see, besides a private HOME and a few fixed variables.
    pub environment: Vec<(String, OsString)>,
    /// The gateway's address, which differs from run to run.
    pub gateway: String,
    pub uses_relay: bool,
    /// Whether the relay may configure a process again for a later command.
    pub reuses_providers: bool,
    /// Whether the cloud outlives the run, so that the state must too.
    pub is_lasting: bool,
    pub has_users_state: bool,
    pub cancel: CancellationToken,
    pub clock: Clock,
    pub stopwatch: Stopwatch,
    pub in_flight: InFlight,
    pub debug_log: Option<DebugLog>,
}

pub struct Workspace {
    setting: Setting,
    folder: PathBuf,
    /// Holds the copy of the config, its state and its variables.
    store: PathBuf,
    copy: WorkingCopy,
    providers: Vec<Provider>,
    /// A provider that has none is launched by Terraform.
    relays: BTreeMap<ProviderSource, Relay>,
    relays_started: usize,
}

impl Workspace {
    /// `folder` and `store` may be the same.
    pub fn new(folder: &Path, store: &Path, mut setting: Setting) -> Result<Self> {
        let home = folder.join("home");
        let scratch = folder.join("tmp");
        for needed in [&home, &scratch, store] {
            fs::create_dir_all(needed)?;
        }
        let fixed = [
            ("HOME", home.into()),
            ("TMPDIR", scratch.into()),
            ("PATH", "/usr/local/bin:/usr/bin:/bin".into()),
            ("CHECKPOINT_DISABLE", "1".into()),
            ("TF_IN_AUTOMATION", "1".into()),
            // Terraform and providers mostly allocate, and end soon. This trades some memory for their time.
            ("GOGC", "300".into()),
        ];
        setting.environment.splice(..0, fixed.map(|(name, value)| (name.to_owned(), value)));
        Ok(Self {
            setting,
            folder: folder.to_owned(),
            store: store.to_owned(),
            copy: WorkingCopy::default(),
            providers: Vec::new(),
            relays: BTreeMap::new(),
            relays_started: 0,
        })
    }

    /// The copy of the root module, which also holds the state.
    pub fn root(&self) -> PathBuf {
        Self::root_in(&self.store, &self.copy.root)
    }

    pub fn root_in(store: &Path, relative_root: &Path) -> PathBuf {
        store.join(COPY).join(relative_root)
    }

    pub fn relative_root(&self) -> &Path {
        &self.copy.root
    }

    pub(crate) fn store(&self) -> &Path {
        &self.store
    }

    pub fn providers(&self) -> &[Provider] {
        &self.providers
    }

    /// Takes up a copy that another process left in the store.
    pub fn reopen(&mut self, relative_root: &Path, providers: Vec<Provider>) -> Result<()> {
        self.copy.root = relative_root.to_owned();
        self.providers = providers;
        links::install(&self.root(), &self.providers, self.setting.cli, None)
    }

    pub(crate) fn now(&self) -> Instant {
        self.setting.clock.now()
    }

    /// The gate, if Terraform is to start providers through it. The relay does so by itself.
    fn gate_for_terraform(&self) -> Option<&Gate> {
        if self.setting.uses_relay { None } else { self.setting.clock.gate() }
    }

    /// From here on, commands end on `cancel` instead.
    pub fn set_cancel(&mut self, cancel: CancellationToken) {
        self.setting.cancel = cancel;
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.setting.cancel.is_cancelled()
    }

    /// The providers that should have a relay, and that Terraform had to launch itself.
    pub fn unrelayed(&self) -> impl Iterator<Item = &ProviderSource> {
        self.providers
            .iter()
            .map(|provider| &provider.source)
            .filter(|source| self.setting.uses_relay && !self.relays.contains_key(source))
    }

    pub(crate) fn variables_file(&self) -> PathBuf {
        self.store.join("scenario.tfvars.json")
    }

    pub fn plan_file(&self) -> PathBuf {
        self.folder.join("last.tfplan")
    }

    /// Puts a config and its providers in place, as `terraform init` would.
    pub async fn sync(&mut self, mut copy: WorkingCopy, providers: Vec<Provider>) -> Result<()> {
        disk::write_copy(&copy, &self.store.join(COPY), &self.copy).context("cannot write the copy of the config")?;
        fs::write(self.variables_file(), &copy.variables)?;
        let modules_changed = copy.module_calls != self.copy.module_calls;
        // The state holds only what some version of the config has declared.
        for (source, types) in std::mem::take(&mut self.copy.types) {
            copy.types.entry(source).or_default().extend(types);
        }
        self.copy = copy;
        if providers != self.providers {
            links::install(&self.root(), &providers, self.setting.cli, self.gate_for_terraform())
                .context("cannot link the providers into the copy")?;
            if self.setting.uses_relay {
                self.relay_new_providers(&providers).await?;
            }
            self.providers = providers;
        }
        self.tell_relays(&self.copy.types);
        if modules_changed {
            self.output(&["get", "-no-color"]).await?;
        }
        Ok(())
    }

    async fn relay_new_providers(&mut self, providers: &[Provider]) -> Result<()> {
        for provider in providers {
            if self.providers.contains(provider) {
                continue;
            }
            self.relays.remove(&provider.source);
            self.relays_started += 1;
            match self.start_relay(provider).await {
                Ok(relay) => {
                    self.relays.insert(provider.source.clone(), relay);
                }
                Err(error) if provider.is_cut_off => {
                    bail!("{} did not start with its network cut off: {error:#}", provider.source)
                }
                // Terraform's own attempt gives the better message.
                Err(error) => tracing::info!("{} did not start under the relay: {error:#}", provider.source),
            }
        }
        Ok(())
    }

    /// Each trims its provider's schema to these types.
    fn tell_relays(&self, types: &BTreeMap<ProviderSource, BTreeSet<String>>) {
        for (source, types) in types {
            if let Some(relay) = self.relays.get(source) {
                relay.set_types(types);
            }
        }
    }

    /// What the providers say of the types in use, and of those of `others`, which need not have run.
    pub async fn add_schema(&self, schema: &mut Schema, others: &[WorkingCopy]) -> Result<()> {
        let mut types = self.copy.types.clone();
        for (source, more) in others.iter().flat_map(|other| &other.types) {
            types.entry(source.clone()).or_default().extend(more.iter().cloned());
        }
        self.tell_relays(&types);
        let json = self.output(&["providers", "schema", "-json"]).await?;
        Ok(schema.add(&json, |name| types.values().any(|types| types.contains(name)))?)
    }

    /// Readies the copy for commands that the user types, and returns their environment. They run without the
    /// relay, and find Terraform in `tools`.
    pub fn open_to_user(&self, tools: &Path) -> Result<Vec<(String, OsString)>> {
        fs::create_dir_all(tools)?;
        symlink(&self.setting.terraform, tools.join("terraform"))?;
        fs::copy(self.variables_file(), self.root().join(LAST_VARIABLES))?;
        Ok(self.setting.environment.clone())
    }

    async fn start_relay(&self, provider: &Provider) -> Result<Relay> {
        let Setting { environment, gateway, clock, stopwatch, .. } = &self.setting;
        let _at_work = stopwatch.enter(Part::Provider);
        let mut memo = Memo::new(
            provider.memo_store.clone(),
            environment,
            vec![self.folder.display().to_string(), gateway.clone()],
        );
        memo.has_users_state = self.setting.has_users_state;
        let launcher = Launcher {
            name: provider.source.name.clone(),
            binary: provider.binary.clone(),
            folder: self.root(),
            environment: environment.clone(),
            debug_log: self.setting.debug_log.clone(),
            clock: clock.clone(),
            follows_clock: provider.follows_clock,
            is_cut_off: provider.is_cut_off,
            reuses_processes: self.setting.reuses_providers,
        };
        let socket = self.folder.join(format!("relay{}", self.relays_started));
        AbortOnDropHandle::new(clock.spawn(Relay::start(launcher, memo, socket, stopwatch.clone()))).await?
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.setting.terraform);
        command.current_dir(self.root()).env_clear().envs(self.setting.environment.iter().cloned());
        if let Some(gate) = self.gate_for_terraform() {
            // To Terraform, the certificate of a provider whose clock is ahead would not be valid yet.
            command.envs([gate.variable()]).env("TF_DISABLE_PLUGIN_TLS", "1");
        }
        if !self.relays.is_empty() {
            let mut relays = serde_json::Map::new();
            for (source, relay) in &self.relays {
                for address in source.addresses(self.setting.cli) {
                    relays.insert(address, relay.reattach());
                }
            }
            command.env("TF_REATTACH_PROVIDERS", Json::from(relays).to_string());
        }
        command
    }

    /// Runs one of a step's own commands.
    pub(crate) async fn execute(&self, mut command: Command, deadline: Instant) -> Result<Finished> {
        let Setting { in_flight, debug_log, is_lasting, .. } = &self.setting;
        if let Some(file) = debug_log.as_ref().and_then(DebugLog::path) {
            command.env("TF_LOG", "DEBUG").env("TF_LOG_PATH", file);
        }
        let purpose = Purpose::Step { in_flight: in_flight.clone(), must_save_state: *is_lasting };
        let finished = self.run_command(command, deadline, purpose).await;
        in_flight.clear();
        finished
    }

    /// Runs a command that is our own business, not a step's: its failure is no evidence.
    pub(crate) async fn output(&self, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        let mut command = self.command();
        command.args(arguments);
        let finished = self.run_command(command, self.now() + DEFAULT_TIMEOUT, Purpose::Query).await?;
        if finished.ending != Ending::Succeeded {
            let message = finished.stderr.split_whitespace().join(" ");
            bail!("terraform {} failed: {message}", arguments[0].as_ref().display());
        }
        Ok(finished.stdout)
    }

    async fn run_command(&self, command: Command, deadline: Instant, purpose: Purpose) -> Result<Finished> {
        let _at_work = self.setting.stopwatch.enter(Part::Terraform);
        // Its other arguments may hold an import id.
        let verb = command.as_std().get_args().next().unwrap_or_default().display().to_string();
        let started = Instant::now();
        let mut finished = process::run(command, &self.setting.clock, deadline, &self.setting.cancel, purpose).await?;
        tracing::info!(ending = ?finished.ending, milliseconds = started.elapsed().as_millis(), "terraform {verb}");

        // A relayed provider's panic is put where Terraform would have printed it.
        for stack in self.relays.values().flat_map(Relay::end_command) {
            finished.stderr += &format!("\n{stack}\n");
        }
        // Terraform does not report every write that fails.
        if finished.ending != Ending::Succeeded && finished.trouble.is_none() && self.is_disk_full() {
            finished.trouble = Some(Trouble::new(Culprit::Machine, "this machine ran short: no space left on device"));
        }
        Ok(finished)
    }

    fn is_disk_full(&self) -> bool {
        FreeSpace::of(&self.folder).is_ok_and(|free| free.bytes == 0)
    }
}
