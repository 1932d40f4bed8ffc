//! What the runs of one process share.

use std::sync::Arc;

use anyhow::Result;
use tfrepro_cloud::{Emulator, REQUIREMENTS, SIDECAR_FILES, Sidecar};
use tfrepro_core::source::Mistake;
use tfrepro_core::timings::Stopwatch;
use tfrepro_toolchain::{Lease, Progress, Toolchain};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

pub struct Harness {
    pub toolchain: Toolchain,
    pub cancel: CancellationToken,
    sidecar: Mutex<Option<(Sidecar, [Lease; 2])>>,
}

impl Harness {
    pub fn from_env(progress: Progress) -> Result<Arc<Self>, Mistake> {
        Ok(Arc::new(Self {
            toolchain: Toolchain::from_env(progress)?,
            cancel: CancellationToken::new(),
            sidecar: Mutex::default(),
        }))
    }

    /// From here on, Ctrl-C and SIGTERM end the runs in good order instead of ending the process.
    pub fn cancel_on_signal(&self) -> Result<()> {
        for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()] {
            let (mut received, cancel) = (signal(kind)?, self.cancel.clone());
            tokio::spawn(async move {
                received.recv().await;
                cancel.cancel();
            });
        }
        Ok(())
    }

    /// A private moto. The sidecar starts on first use, and again if it has died.
    pub async fn emulator(&self, stopwatch: Stopwatch) -> Result<Emulator> {
        let mut slot = self.sidecar.lock().await;
        if let Some((sidecar, _)) = &mut *slot
            && sidecar.is_running()
        {
            return sidecar.fork(stopwatch);
        }
        let python = self.toolchain.python("moto", REQUIREMENTS).await?;
        let source = self.toolchain.unpack("sidecar", SIDECAR_FILES).await?;
        slot.insert((Sidecar::start(&python.binary, &source.binary)?, [python, source])).0.fork(stopwatch)
    }
}
