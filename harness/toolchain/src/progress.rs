//! Tells whoever prints how a download is going.

use std::sync::Arc;

pub type Progress = Arc<dyn Fn(Fetch) + Send + Sync>;

#[derive(Clone, Debug)]
pub struct Fetch {
    pub what: String,
    pub state: FetchState,
}

#[derive(Clone, Copy, Debug)]
pub enum FetchState {
    Started,
    Received { bytes: u64, total: Option<u64> },
    Ended,
}

/// Announces its start, and its end when dropped.
pub(crate) struct Task {
    what: String,
    progress: Progress,
}

impl Task {
    pub fn start(progress: &Progress, what: impl Into<String>) -> Self {
        let task = Self { what: what.into(), progress: Arc::clone(progress) };
        task.report(FetchState::Started);
        task
    }

    pub fn report(&self, state: FetchState) {
        (self.progress)(Fetch { what: self.what.clone(), state });
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.report(FetchState::Ended);
    }
}
