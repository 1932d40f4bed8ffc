//! Destroys what a run made, on a cloud that outlives it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;
use tfrepro_core::config::{is_code, outline};
use tfrepro_core::outcome::Outcome;
use tfrepro_core::source::Source;
use tokio::time::{Duration, Instant};

use crate::{Workspace, messages};

pub(crate) const STATE: &str = "terraform.tfstate";
/// The real state, while an `import` step works on a scratch one.
pub(crate) const STATE_ASIDE: &str = "terraform.tfstate.aside";
/// Some resources take most of an hour to go.
const PATIENCE: Duration = Duration::from_secs(3600);

/// The address and id of each resource in the state of the root module at `root`. It needs no provider.
pub fn managed_resources(root: &Path) -> Result<Vec<(String, String)>> {
    let file = [STATE_ASIDE, STATE].map(|name| root.join(name)).into_iter().find(|file| file.exists());
    let Some(text) = file.map(fs::read_to_string).transpose()?.filter(|text| !text.is_empty()) else {
        return Ok(Vec::new());
    };
    let state: Json =
        serde_json::from_str(&text).with_context(|| format!("the state in {} is damaged", root.display()))?;
    let mut found = Vec::new();
    for resource in state["resources"].as_array().into_iter().flatten().filter(|resource| resource["mode"] == "managed")
    {
        let address =
            Vec::from_iter(["module", "type", "name"].iter().filter_map(|part| resource[part].as_str())).join(".");
        for instance in resource["instances"].as_array().into_iter().flatten() {
            let key = instance.get("index_key").map(|key| format!("[{key}]")).unwrap_or_default();
            found.push((
                format!("{address}{key}"),
                instance["attributes"]["id"].as_str().unwrap_or_default().to_owned(),
            ));
        }
    }
    Ok(found)
}

impl Workspace {
    /// `spared` are addresses that the run did not make. They are forgotten, not destroyed.
    pub async fn tear_down(&self, spared: &[String]) -> Result<()> {
        let root = self.root();
        if root.join(STATE_ASIDE).exists() {
            fs::rename(root.join(STATE_ASIDE), root.join(STATE))?;
        }
        for (address, _) in managed_resources(&root)?.iter().filter(|(address, _)| spared.contains(address)) {
            self.output(&["state", "rm", address]).await?;
        }
        if managed_resources(&root)?.is_empty() {
            return Ok(());
        }
        self.allow_destroy()?;
        let mut outcome = Outcome::default();
        // The bug under test may be in reading a resource.
        for refresh in ["-refresh=true", "-refresh=false"] {
            let mut destroy = self.command();
            destroy
                .args(["destroy", "-auto-approve", "-json", "-input=false", refresh, "-var-file"])
                .arg(self.variables_file());
            outcome = Outcome::default();
            messages::absorb(&mut outcome, &self.execute(destroy, Instant::now() + PATIENCE).await?);
            if outcome.ok || self.is_cancelled() {
                break;
            }
        }
        ensure!(
            outcome.ok,
            "{}",
            outcome.troubles.first().map_or(outcome.error.lines().next().unwrap_or("it timed out"), String::as_str)
        );
        Ok(())
    }

    /// `prevent_destroy` guards the user's own resources, and these are the run's.
    fn allow_destroy(&self) -> Result<()> {
        let files = walkdir::WalkDir::new(self.copy_folder())
            .into_iter()
            .flatten()
            .filter(|file| file.file_type().is_file() && is_code(file.path()));
        for source in
            files.flat_map(|file| Source::read(file.path())).filter(|source| source.text.contains("prevent_destroy"))
        {
            let Ok(parts) = outline::parts(&source) else { continue };
            let guards = parts
                .iter()
                .filter(|part| matches!(part.keys()[..], ["resource", _, _, "lifecycle", "prevent_destroy"]));
            fs::remove_file(&source.path)?;
            fs::write(&source.path, outline::without(&source, &guards.map(|part| part.start).collect())?)?;
        }
        Ok(())
    }
}
