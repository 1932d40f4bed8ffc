//! Lists, fetches, verifies and caches Terraform, providers and the emulator, safely across
//! processes. Internal to the `tfrepro` crate, with no stability promise.

mod cache;
mod conda;
mod installer;
mod progress;
mod python;
mod releases;
mod settings;
#[cfg(test)]
mod tests;

use std::fmt;

use anyhow::{Result, bail};
use tfrepro_core::provider::ProviderSource;
use tfrepro_core::source::Mistake;
use tfrepro_core::version::Version;

pub use self::cache::{Cache, Entry, Lease};
use self::conda::Conda;
pub use self::progress::{Fetch, FetchState, Progress};
pub use self::releases::Releases;
use self::settings::{Settings, Source};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tool {
    Terraform,
    Provider(ProviderSource),
    /// Builds the Python environment.
    Micromamba,
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Terraform => f.write_str("terraform"),
            Self::Provider(source) => source.fmt(f),
            Self::Micromamba => f.write_str("micromamba"),
        }
    }
}

pub struct Toolchain {
    cache: Cache,
    sources: Vec<Source>,
    conda: Conda,
    progress: Progress,
}

impl Toolchain {
    pub fn from_env(progress: Progress) -> Result<Self, Mistake> {
        Self::new(Settings::from_env()?, progress)
    }

    fn new(settings: Settings, progress: Progress) -> Result<Self, Mistake> {
        let cache = Cache::new(settings.cache_dir, settings.cache_max);
        let conda = Conda::new(&settings.conda_channel, &cache)?;
        Ok(Self { cache, sources: settings.sources, conda, progress })
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    /// Returns one release, from the cache if it is there: that needs no network.
    pub async fn fetch(&self, tool: &Tool, version: &Version) -> Result<Lease> {
        let what = format!("{tool} {version}");
        let install = async |folder: &std::path::Path| {
            let mut failures = Vec::new();
            for source in &self.sources {
                let attempt = match source {
                    Source::CondaForge => self.conda.install(tool, version, folder, &self.progress).await,
                };
                match attempt {
                    Ok(Some(binary)) => return Ok(cache::Installed { binary, source: source.to_string() }),
                    Ok(None) => {}
                    Err(error) => failures.push(format!("{source}: {error:#}")),
                }
            }
            if !failures.is_empty() {
                bail!("could not fetch {what}: {}", failures.join("; "));
            }
            Err(self.releases(tool).await.lacks(version))
        };
        self.cache.acquire(&tool.to_string(), &version.to_string(), install).await
    }
}
