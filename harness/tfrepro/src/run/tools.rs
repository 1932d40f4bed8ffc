//! Chooses and fetches the Terraform and the providers of one run.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use tfrepro_core::config::Config;
use tfrepro_core::provider::ProviderSource;
use tfrepro_core::timings::Stopwatch;
use tfrepro_core::version::{Constraint, Release, Version};
use tfrepro_terraform::Provider;
use tfrepro_toolchain::{Lease, Tool, Toolchain};

use crate::options::Build;

/// Older releases lack `plan -json` or `-refresh-only`.
const SUPPORTED_TERRAFORM: &str = ">= 1.0.0";
/// The lock file needs a number, which a local build does not have.
const LOCAL_BUILD: Version = Version::new(0, 0, 1);

pub struct Wanted {
    pub subject: ProviderSource,
    pub provider: Build,
    pub terraform: Build,
    pub terraform_constraint: Constraint,
    pub pins: BTreeMap<ProviderSource, Version>,
    pub uses_relay: bool,
    pub stopwatch: Stopwatch,
}

/// What a run used, as far as it got.
#[derive(Clone, Debug, Default)]
pub struct ToolsUsed {
    /// `None` for a local build.
    pub provider_version: Option<Version>,
    pub provider_source: Option<String>,
    pub terraform_version: Option<Version>,
}

pub struct Binary {
    pub path: PathBuf,
    /// Keeps it in the cache. The user's own binary has none.
    lease: Option<Lease>,
}

pub struct Tools {
    pub terraform: Binary,
    providers: BTreeMap<ProviderSource, (Version, Binary)>,
    pins: BTreeMap<ProviderSource, Version>,
    pub notes: Vec<String>,
}

impl Tools {
    pub async fn fetch(toolchain: &Toolchain, config: &Config, wanted: Wanted, used: &mut ToolsUsed) -> Result<Self> {
        let requirements = config.requirements()?;
        let (subject, mut notes) = (Tool::Provider(wanted.subject.clone()), Vec::new());
        used.provider_version = match &wanted.provider {
            Build::Release(Release::Exact(version)) => Some(version.clone()),
            Build::Release(Release::Latest) => {
                Some(newest(toolchain, &subject, &Constraint::default(), &mut notes).await?)
            }
            Build::Path(_) => None,
        };
        let constraint = wanted.terraform_constraint.and(&requirements.terraform).and(&SUPPORTED_TERRAFORM.parse()?);
        let terraform_version = used.terraform_version.insert(match &wanted.terraform {
            Build::Release(Release::Exact(version)) => version.clone(),
            Build::Release(Release::Latest) => newest(toolchain, &Tool::Terraform, &constraint, &mut notes).await?,
            Build::Path(path) => {
                toolchain.download_with(path);
                tfrepro_terraform::version_of(path).await?
            }
        });
        ensure!(
            constraint.allows(terraform_version),
            "Terraform {terraform_version} does not fit {constraint}; choose another with --terraform"
        );

        let version = used.provider_version.clone().unwrap_or(LOCAL_BUILD);
        let (terraform, provider) = tokio::try_join!(
            obtain(toolchain, &Tool::Terraform, &wanted.terraform, terraform_version),
            obtain(toolchain, &subject, &wanted.provider, &version),
        )?;
        used.provider_source = Some(provider.lease.as_ref().map_or("path", |lease| &lease.entry.source).to_owned());
        if let Some(pin) = requirements.providers.get(&wanted.subject).filter(|pin| !pin.allows(&version)) {
            notes.push(format!("the release under test overrides the config's pin of {} ({pin})", wanted.subject));
        }
        Ok(Self {
            terraform,
            providers: BTreeMap::from([(wanted.subject, (version, provider))]),
            pins: wanted.pins,
            notes,
        })
    }

    /// Every provider so far, after fetching those that `config` newly needs. One that an edit made
    /// unnecessary stays, because the state may still hold its resources.
    pub async fn providers(&mut self, toolchain: &Toolchain, config: &Config) -> Result<Vec<Provider>> {
        let mut missing = Vec::new();
        for (source, constraint) in config.requirements()?.providers {
            if !self.providers.contains_key(&source) {
                let tool = Tool::Provider(source.clone());
                let locked = config.locked_version(&source)?.filter(|version| constraint.allows(version));
                let version = match self.pins.get(&source).cloned().or(locked) {
                    Some(version) => version,
                    None => newest(toolchain, &tool, &constraint, &mut self.notes).await?,
                };
                missing.push(async move {
                    let binary = toolchain.fetch(&tool, &version).await?.into();
                    anyhow::Ok((source, (version, binary)))
                });
            }
        }
        self.providers.extend(try_join_all(missing).await?);
        let provider = |(source, (version, binary)): (&ProviderSource, &(Version, Binary))| Provider {
            source: source.clone(),
            version: version.clone(),
            binary: binary.path.clone(),
            memo_store: binary.lease.as_ref().map(|lease| (lease.memo_folder(), lease.entry.sha256.clone())),
        };
        Ok(self.providers.iter().map(provider).collect())
    }
}

impl From<Lease> for Binary {
    fn from(lease: Lease) -> Self {
        Self { path: lease.binary.clone(), lease: Some(lease) }
    }
}

async fn newest(
    toolchain: &Toolchain,
    tool: &Tool,
    constraint: &Constraint,
    notes: &mut Vec<String>,
) -> Result<Version> {
    let releases = toolchain.releases(tool).await;
    let version = releases.newest(constraint)?;
    notes.extend(releases.unasked);
    Ok(version)
}

async fn obtain(toolchain: &Toolchain, tool: &Tool, build: &Build, version: &Version) -> Result<Binary> {
    match build {
        Build::Path(path) => Ok(Binary { path: path.clone(), lease: None }),
        Build::Release(_) => Ok(toolchain.fetch(tool, version).await?.into()),
    }
}
