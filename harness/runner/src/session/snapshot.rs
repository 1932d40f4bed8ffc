//! A session's cloud and state at one moment, and what a search does in the sessions that start from them.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use tfrepro_cloud::{CloudSnapshot, Operation};
use tfrepro_core::outcome::{Call, Outcome};
use tfrepro_core::source::Located;
use tfrepro_core::state_file::{StateFile, Stored};
use tfrepro_toolchain::Lease;

use super::Session;

pub struct Snapshot {
    pub(super) cloud: CloudSnapshot,
    pub(super) emulator_leases: Vec<Arc<Lease>>,
    pub(super) skipped: Duration,
    pub state: Option<StateFile>,
}

impl Session {
    pub async fn snapshot(&self) -> Result<Snapshot> {
        Ok(Snapshot {
            cloud: self.cloud().snapshot().await?,
            emulator_leases: self.emulator_leases.clone(),
            skipped: self.clock().skipped(),
            state: self.state_file()?,
        })
    }

    /// Quicker than [`Self::state`], as it runs no command. `None` until an apply has begun.
    pub fn state_file(&self) -> Result<Option<StateFile>> {
        self.workspace().read_state()
    }

    /// Gives Terraform the snapshot's state of what the config declares, whatever has become of the cloud.
    pub fn restore_state_of(&mut self, snapshot: &Snapshot) -> Result<()> {
        let Some(state) = &snapshot.state else { return Ok(()) };
        let is_declared = |stored: &Stored| {
            stored.block_address().parse().is_ok_and(|block| self.config.find_address(&Located::made_up(block)).is_ok())
        };
        self.workspace().write_state(&state.text_with_only(is_declared))?;
        self.state = self.state_file()?.map(|written| Arc::new(written.as_state()));
        Ok(())
    }

    /// Makes a provider's call again, as a `call` step would.
    pub async fn repeat(&mut self, call: &Call) -> Result<Outcome> {
        let operation = Operation::of(call).context("the call was not identified")?;
        let place = self.place_of(&operation, None, Some(&call.region)).await?;
        self.call(&operation, &place, call.input.to_json()).await
    }

    /// The outcome of a step whose future was dropped.
    pub async fn cut_short(&mut self) -> Result<Outcome> {
        let mut outcome = Outcome { timed_out: true, was_stopped: true, ..Outcome::default() };
        self.collect_calls(&mut outcome).await?;
        Ok(outcome)
    }
}
