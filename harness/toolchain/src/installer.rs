//! Runs the programs that download for us. They alone get the user's environment and proxy.

use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use tfrepro_core::process_group::ProcessGroup;
use tokio::process::Command;

pub async fn run(command: &mut Command) -> Result<Vec<u8>> {
    let group = ProcessGroup::new()?;
    group.adopt(command.as_std_mut());
    let program = command.as_std().get_program().to_owned();
    let name = std::path::Path::new(&program).file_name().unwrap_or_default().display();
    let output = command.stdin(Stdio::null()).output().await.with_context(|| format!("cannot start {name}"))?;
    ensure!(output.status.success(), "{name} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output.stdout)
}
