//! A config as it is hunted: a copy without what would reach outside, from which scenarios are cut.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use tfrepro_core::config::Seal;
use tfrepro_core::hcl;
use tfrepro_core::provider::ProviderSource;
use tfrepro_core::secrets::{Scrubber, Secrets};
use tfrepro_core::source::{Mistake, Source};
use tfrepro_core::value::Value;
use tfrepro_core::version::{Release, Version};
use tfrepro_runner::{Build, Job, Loaded, SCENARIO, home_stand_ins};

use super::{Findings, Quarry, Request};
use crate::discover::first_mistake;
use crate::draft::{self, Draft};
use crate::minimize::slice;
use crate::package::{Assets, Files, Package, Unpacked};

/// A config is loaded as a scenario's, and a scenario needs a check.
const ANY_STEP: &str = "plan {\n  expect { that = plan.empty }\n}\n";

pub struct Ground<'a> {
    pub request: &'a Request<'a>,
    pub quarry: &'a Quarry,
    /// Without a scenario.
    files: Files,
    root: PathBuf,
    /// Whether it lacks files that the code does not name, and might still read.
    pub lacks_files: bool,
    /// The releases of the other providers. The copy has no constraints to choose them by.
    pins: Vec<(ProviderSource, Version)>,
    secrets: Secrets,
    pub scrubber: Scrubber,
}

impl Request<'_> {
    pub(super) fn job(&self, loaded: &Arc<Loaded>, version: &Version) -> Job {
        let job = self.common.jobs_for(loaded, &Build::Release(Release::Exact(version.clone()))).remove(0);
        Job { is_trusted: self.is_trusted, is_sealed: true, ..job }
    }
}

impl<'a> Ground<'a> {
    pub async fn read(request: &'a Request<'a>, quarry: &'a Quarry, findings: &Findings) -> Result<Self> {
        let mut ground = Self {
            request,
            quarry,
            files: Files::default(),
            root: PathBuf::new(),
            lacks_files: false,
            pins: Vec::new(),
            secrets: Secrets::default(),
            scrubber: Scrubber::new(&Secrets::default(), &[]),
        };
        for note in ground.copy(Assets::Named).await? {
            findings.note(quarry, note);
        }
        Ok(ground)
    }

    /// Returns notes on where the copy departs from the config.
    pub async fn copy(&mut self, assets: Assets) -> Result<Vec<String>> {
        let toolchain = &self.request.runner.harness.toolchain;
        let job = self.request.job(&self.users_own()?, &self.quarry.version);
        let package = Package::collect(toolchain, &job, &[], assets).await?;
        let sealed = package.config.sealed(&Seal::default())?;
        let is_subject = |source: &ProviderSource| *source == self.quarry.provider;
        self.pins = job.wanted().choose_providers(toolchain, &sealed.config, is_subject, &mut Vec::new()).await?;
        self.add_secrets(&package.config.secrets(&Default::default()));

        let mut notes = Vec::new();
        let dropped = sealed.config.working_copy()?.dropped;
        if !dropped.is_empty() {
            notes.push(format!("dropped from the copy of the config: {}", dropped.iter().join(", ")));
        }
        if !sealed.left_out.is_empty() {
            let left_out = sealed.left_out.join(", ");
            notes.push(format!(
                "left out with all that refers to it, so that nothing reaches a real system: {left_out}"
            ));
        }
        self.lacks_files = matches!(assets, Assets::Named) && !package.left_out.is_empty();
        self.root = package.root;
        self.files = package.files;
        self.files.0.remove(Path::new(SCENARIO));
        self.leave_out(&Vec::from_iter(sealed.stand_ins))?;
        Ok(notes)
    }

    fn users_own(&self) -> Result<Arc<Loaded>, Mistake> {
        let mut draft = Draft::new(self.quarry.provider.clone());
        if !self.request.var_files.is_empty() {
            let paths = self.request.var_files.iter().map(|file| file.display().to_string());
            draft.files.push(("var_files", hcl::literal(&Value::list(paths))));
        }
        let text = format!("{}\n{ANY_STEP}", draft.header(&self.quarry.folder));
        Loaded::parse(&Source::new(SCENARIO, text)).map_err(first_mistake)
    }

    /// Returns whether that took anything away.
    pub fn leave_out(&mut self, addresses: &[String]) -> Result<bool, Mistake> {
        let rest = slice::without(&self.files, &self.root, addresses)?;
        Ok(std::mem::replace(&mut self.files, rest) != self.files)
    }

    pub fn add_secrets(&mut self, secrets: &Secrets) {
        self.secrets.extend(secrets);
        self.scrubber = Scrubber::new(&self.secrets, &home_stand_ins());
    }

    pub fn draft(&self, title: &str) -> Draft {
        Draft { title: title.to_owned(), ..Draft::new(self.quarry.provider.clone()) }
    }

    pub fn whole(&self) -> Files {
        self.files.clone()
    }

    pub fn only(&self, addresses: &[String]) -> Result<Files, Mistake> {
        slice::only(&self.files, &self.root, addresses)
    }

    pub fn load(&self, config: Files) -> Result<Result<Unpacked, Mistake>> {
        Ok(self.with_scenario(config, &self.draft(""), ANY_STEP)?.map(|(_, unpacked)| unpacked))
    }

    /// Pins those of the other providers that `config` still uses.
    pub fn with_scenario(
        &self,
        config: Files,
        draft: &Draft,
        steps: &str,
    ) -> Result<Result<(Files, Unpacked), Mistake>> {
        let with_pins = |pins: &str| {
            let mut files = config.clone();
            files.0.insert(SCENARIO.into(), format!("{}{pins}\n{steps}", draft.header(&self.root)).into());
            let unpacked = files.unpack(&self.quarry.folder)?;
            anyhow::Ok(unpacked.map(|unpacked| (files, unpacked)).map_err(first_mistake))
        };
        let unpinned = with_pins("")?;
        let Ok((_, unpacked)) = &unpinned else { return Ok(unpinned) };
        let used = unpacked.loaded.providers()?;
        let pins = self.pins.iter().filter(|(source, _)| used.contains(source));
        let pins: String = pins.map(|(source, version)| draft::dependency(source, version)).collect();
        if pins.is_empty() { Ok(unpinned) } else { with_pins(&pins) }
    }
}
