//! Tells a step that is slow from one whose processes were stopped from outside.

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

/// The name of a process of ours that a signal has stopped. It may belong to another run, which errs on the safe side.
pub fn stopped_descendant() -> Option<String> {
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing());
    let is_ours = |pid: Pid| {
        std::iter::successors(Some(pid), |pid| system.process(*pid)?.parent())
            .take(64)
            .any(|outer| outer.as_u32() == std::process::id())
    };
    let stopped = system
        .processes()
        .values()
        .find(|process| process.status() == ProcessStatus::Stop && is_ours(process.pid()))?;
    Some(stopped.name().to_string_lossy().into_owned())
}
