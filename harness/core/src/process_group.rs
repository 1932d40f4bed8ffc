//! Child processes that cannot outlive the harness.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// A process group that is killed whole when this value is dropped or the harness dies.
///
/// Its leader is a shell blocked on a pipe from us. The kernel closes that pipe even after a
/// SIGKILL, and the shell then kills its own group. A parent-death signal would reach only our
/// direct children, not the providers that Terraform starts, and exists only on Linux.
pub struct ProcessGroup {
    watchdog: Child,
}

impl ProcessGroup {
    pub fn new() -> io::Result<Self> {
        let watchdog = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"])
            .env_clear()
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(Self { watchdog })
    }

    /// Makes `command` start inside this group, out of reach of the terminal's Ctrl-C.
    pub fn adopt(&self, command: &mut Command) {
        command.process_group(self.watchdog.id().cast_signed());
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // `wait` closes the pipe first.
        let _ = self.watchdog.wait();
    }
}
