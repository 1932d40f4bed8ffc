//! Finds scenario files, and loads each with its config.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tfrepro_core::config::{Config, trust};
use tfrepro_core::provider::ProviderSource;
use tfrepro_core::scenario::{Action, Rehearsed, Scenario};
use tfrepro_core::source::{Mistake, Source};
use walkdir::{DirEntry, WalkDir};

use crate::output::SCENARIO;

/// A scenario in which the files alone show no mistake.
#[derive(Debug)]
pub struct Loaded {
    pub scenario: Scenario,
    pub rehearsed: Rehearsed,
    /// The zip file that it came from.
    pub bundle: Option<PathBuf>,
}

/// All the mistakes of a file, as one error.
#[derive(Debug)]
pub struct Mistakes(pub Vec<Mistake>);

impl fmt::Display for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|mistake| writeln!(f, "{mistake}"))
    }
}

impl std::error::Error for Mistakes {}

impl Loaded {
    pub fn read(path: &Path) -> Result<Arc<Self>, Vec<Mistake>> {
        Self::of(Scenario::read(path)?, None)
    }

    /// For a command that takes a file, and no folder.
    pub fn read_one(path: &Path) -> Result<Arc<Self>, Mistakes> {
        let fit = match path.is_dir() {
            true => Err(Mistake::new(format!("{} is a folder", path.display())).help("give the scenario's .hcl file")),
            false => scenario_files(path),
        };
        fit.map_err(|mistake| vec![mistake]).and_then(|_| Self::read(path)).map_err(Mistakes)
    }

    /// The scenario in `folder`, outside which it may read nothing. Messages call the folder `name`.
    pub fn read_bundled(folder: &Path, name: &Path) -> Result<Arc<Self>, Vec<Mistake>> {
        let text = Scenario::read_source(&folder.join(SCENARIO)).map_err(|mistake| vec![mistake])?.text.clone();
        let source = Arc::new(Source { path: name.join(SCENARIO), text, folder: Some(folder.to_owned()) });
        Self::of(Scenario::parse(&source)?, Some((folder, name)))
    }

    pub fn parse(source: &Arc<Source>) -> Result<Arc<Self>, Vec<Mistake>> {
        Self::of(Scenario::parse(source)?, None)
    }

    fn of(scenario: Scenario, bundle: Option<(&Path, &Path)>) -> Result<Arc<Self>, Vec<Mistake>> {
        let rehearsed = scenario.rehearse(bundle.map(|(folder, _)| folder)).map_err(|mistake| vec![mistake])?;
        for step in &scenario.steps {
            if let Action::Quirk(name) = &step.action {
                tfrepro_cloud::find_quirk(name).map_err(|mistake| vec![mistake])?;
            }
        }
        Ok(Arc::new(Self { scenario, rehearsed, bundle: bundle.map(|(_, name)| name.to_owned()) }))
    }

    /// What the files show. A run checks again, with remote modules and each edit in place.
    pub fn refuse_host_access(&self) -> Result<(), Mistake> {
        self.rehearsed.configs().try_for_each(Config::refuse_host_access)?;
        let subject = &self.scenario.subject;
        match trust::is_inert(&subject.source) {
            true => Ok(()),
            false => Err(trust::needs_trust(format!("the provider {}", subject.source)).at(&subject.name.at)),
        }
    }

    /// Those that any of its configs uses, as far as the files show.
    pub fn providers(&self) -> Result<BTreeSet<ProviderSource>, Mistake> {
        let required = self.rehearsed.configs().map(Config::requirements).collect::<Result<Vec<_>, _>>()?;
        Ok(required.into_iter().flat_map(|required| required.providers.into_keys()).collect())
    }

    pub fn path(&self) -> &Path {
        &self.scenario.source.path
    }
}

/// A file stands for itself, and a folder for the scenarios below it, in name order.
pub fn scenario_files(path: &Path) -> Result<Vec<PathBuf>, Mistake> {
    if path.is_file() {
        return Ok(vec![path.to_owned()]);
    }
    if !path.is_dir() {
        let siblings = path.parent().into_iter().flat_map(Path::read_dir).flatten().flatten();
        return Err(Mistake::new(format!("there is no scenario file or folder at {}", path.display()))
            .help("give the path of a scenario's .hcl file, or of a folder of them")
            .suggest(&path.to_string_lossy(), siblings.map(|sibling| sibling.path().display().to_string())));
    }
    let visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = Vec::new();
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(visible) {
        let entry = entry.map_err(|error| Mistake::new(format!("cannot list the scenarios: {error}")))?;
        if entry.file_type().is_file() && is_scenario(&entry.file_name().to_string_lossy()) {
            files.push(entry.into_path());
        }
    }
    if files.is_empty() {
        return Err(Mistake::new(format!("{} holds no scenario", path.display()))
            .help("a scenario is a file whose name ends in .hcl"));
    }
    Ok(files)
}

fn is_scenario(name: &str) -> bool {
    const OTHER_TOOLS: &[&str] = &[".tftest.hcl", ".tfmock.hcl", ".tfquery.hcl", ".pkr.hcl", "terragrunt.hcl"];
    name.ends_with(".hcl") && !OTHER_TOOLS.iter().any(|ending| name.ends_with(ending))
}

/// Every scenario that loads, and the mistakes of those that do not.
pub fn load_all(paths: &[PathBuf]) -> (Vec<Arc<Loaded>>, Vec<Mistake>) {
    let (mut loaded, mut mistakes) = (Vec::new(), Vec::new());
    for path in paths {
        for file in scenario_files(path).map_err(|mistake| mistakes.push(mistake)).unwrap_or_default() {
            match Loaded::read(&file) {
                Ok(scenario) => loaded.push(scenario),
                Err(found) => mistakes.extend(found),
            }
        }
    }
    (loaded, mistakes)
}
