//! The releases of a tool that can be had: the union of the sources and the cache.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};
use tfrepro_core::version::{Constraint, Version};

use crate::settings::Source;
use crate::{Tool, Toolchain};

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
            let listed = match source {
                Source::CondaForge => self.conda.versions(tool, &self.progress).await,
            };
            match listed {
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
}

impl Releases {
    /// Prereleases are never chosen.
    pub fn newest(&self, constraint: &Constraint) -> Result<Version> {
        let fitting = self.versions.iter().rfind(|version| version.pre.is_empty() && constraint.allows(version));
        fitting.cloned().ok_or_else(|| match constraint.to_string().as_str() {
            "" => self.not_found(format!("no release of {}", self.tool)),
            bounds => self.not_found(format!("no release of {} that fits {bounds}", self.tool)),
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
        let remedy = match self.tool {
            Tool::Provider(_) => "add a source to TFREPRO_SOURCES, or give a build with --provider-path",
            Tool::Terraform => "add conda-forge to TFREPRO_SOURCES, or give a binary with --terraform PATH",
            Tool::Micromamba => "add conda-forge to TFREPRO_SOURCES",
        };
        let unasked: String = self.unasked.iter().map(|failure| format!("{failure}; ")).collect();
        anyhow!("there is {what} in {}; {unasked}{remedy}", self.searched.join(" or "))
    }
}
