//! The releases of a tool that can be had: the union of the sources and the cache.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, anyhow};
use tfrepro_core::source::Mistake;
use tfrepro_core::version::{Constraint, Version};

use crate::cli_config::CliConfig;
use crate::listing::LISTING_LIFE;
use crate::progress::Task;
use crate::settings::Source;
use crate::{Tool, Toolchain, registry};

#[derive(Debug)]
pub struct Releases {
    tool: Tool,
    pub versions: BTreeSet<Version>,
    /// Each source that could not be asked, with the reason.
    pub unasked: Vec<String>,
    searched: Vec<String>,
}

impl Toolchain {
    pub async fn releases(&self, tool: &Tool) -> Releases {
        let name = tool.to_string();
        let cached = self.cache.entries().into_iter().filter(|(entry, _)| entry.name == name);
        let mut releases = Releases {
            tool: tool.clone(),
            versions: cached.filter_map(|(entry, _)| entry.version.parse().ok()).collect(),
            unasked: Vec::new(),
            searched: vec!["the cache".to_owned()],
        };
        for source in &self.sources {
            match self.list(*source, tool, LISTING_LIFE).await {
                Ok(versions) => {
                    releases.versions.extend(versions);
                    releases.searched.push(source.to_string());
                }
                Err(error) => releases
                    .unasked
                    .push(format!("{source} could not be asked for {tool} releases: {}", error.root_cause())),
            }
        }
        releases
    }

    /// Whether each source answers now.
    pub async fn ask_sources(&self) -> Vec<(String, Result<()>)> {
        let mut answers = Vec::new();
        for source in &self.sources {
            let ask = async {
                let tool = if *source == Source::Registry { Tool::Provider("aws".parse()?) } else { Tool::Terraform };
                self.list(*source, &tool, Duration::ZERO).await.map(drop)
            };
            answers.push((source.to_string(), ask.await));
        }
        answers
    }

    pub(crate) async fn list(&self, source: Source, tool: &Tool, life: Duration) -> Result<Vec<Version>> {
        match (source, tool) {
            (Source::CondaForge, _) => self.conda_versions(tool, life).await,
            (Source::Registry, Tool::Provider(provider)) => {
                let config = CliConfig::read()?;
                let ask = async {
                    let _task = Task::start(&self.progress, format!("the registry's list of {provider} releases"));
                    registry::versions(self.client()?, &config, provider).await
                };
                self.cache.listing(&[&config.fingerprint(), &provider.qualified()], life, ask).await
            }
            (Source::Registry, _) => Ok(Vec::new()),
        }
    }
}

impl Releases {
    /// Oldest first, without prereleases.
    pub fn stable(&self) -> impl DoubleEndedIterator<Item = &Version> {
        self.versions.iter().filter(|version| version.pre.is_empty())
    }

    pub fn newest(&self, constraint: &Constraint) -> Result<Version> {
        let fitting = self.stable().rfind(|version| constraint.allows(version));
        fitting.cloned().ok_or_else(|| match constraint.to_string().as_str() {
            "" => self.not_found(format!("no release of {}", self.tool)),
            bounds => self.not_found(format!("no release of {} that fits {bounds}", self.tool)),
        })
    }

    /// What to say about a number such as `5.24`.
    pub fn ambiguous(&self, prefix: &str) -> Mistake {
        let meant: Vec<_> = self
            .versions
            .iter()
            .map(Version::to_string)
            .filter(|version| version.starts_with(&format!("{prefix}.")))
            .collect();
        let mistake = Mistake::new(format!("`{prefix}` is not a whole release number"));
        mistake.help(if meant.is_empty() {
            format!("no known release of {} starts with it", self.tool)
        } else {
            format!("write one of: {}", meant.join(", "))
        })
    }

    pub(crate) fn lacks(&self, version: &Version) -> anyhow::Error {
        let neighbours = [self.versions.range(..version).next_back(), self.versions.range(version..).next()];
        let neighbours: Vec<_> = neighbours.into_iter().flatten().map(Version::to_string).collect();
        let nearest =
            if neighbours.is_empty() { String::new() } else { format!(" (nearest: {})", neighbours.join(" and ")) };
        self.not_found(format!("no {} {version}{nearest}", self.tool))
    }

    fn not_found(&self, what: String) -> anyhow::Error {
        let remedy = match &self.tool {
            Tool::Provider(provider) if self.searched.contains(&Source::Registry.to_string()) => {
                format!("register a build of your own with `tfrepro cache add {provider} VERSION BINARY`")
            }
            Tool::Provider(provider) => {
                format!(
                    "let TFREPRO_SOURCES reach the registry, or register a build with `tfrepro cache add {provider} VERSION BINARY`"
                )
            }
            Tool::Terraform | Tool::OpenTofu => {
                "let TFREPRO_SOURCES reach conda-forge, or give a binary with --terraform PATH".to_owned()
            }
            Tool::Micromamba => "let TFREPRO_SOURCES reach conda-forge".to_owned(),
        };
        let unasked: String = self.unasked.iter().map(|failure| format!("{failure}; ")).collect();
        anyhow!("there is {what} in {}; {unasked}{remedy}", self.searched.join(" or "))
    }
}
