//! The `TFREPRO_*` variables that say where binaries come from and where they are kept.

use std::env;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use etcetera::BaseStrategy;
use tfrepro_core::source::Mistake;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    CondaForge,
    Registry,
}

impl Source {
    const ALL: [Self; 2] = [Self::CondaForge, Self::Registry];
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::CondaForge => "conda-forge",
            Self::Registry => "registry",
        })
    }
}

pub struct Settings {
    pub cache_dir: PathBuf,
    pub cache_max: u64,
    pub sources: Vec<Source>,
    pub conda_channel: String,
    /// How long a download may be silent.
    pub patience: Duration,
}

impl Settings {
    pub fn from_env() -> Result<Self, Mistake> {
        let filled = |name| env::var(name).ok().filter(|value| !value.trim().is_empty());
        let cache_dir = match env::var_os("TFREPRO_CACHE_DIR").filter(|folder| !folder.is_empty()) {
            Some(folder) => std::path::absolute(folder).ok(),
            None => etcetera::choose_base_strategy().ok().map(|folders| folders.cache_dir().join("tfrepro")),
        };
        let cache_max = filled("TFREPRO_CACHE_MAX").map_or(Ok(ByteSize::gb(20)), |size| {
            let mistake = Mistake::new(format!("TFREPRO_CACHE_MAX is `{size}`, which is not a size"));
            size.trim().parse().map_err(|_| mistake.help("write it as in 20GB or 500MB"))
        })?;
        Ok(Self {
            cache_dir: cache_dir
                .ok_or_else(|| Mistake::new("there is no folder for the cache").help("set TFREPRO_CACHE_DIR"))?,
            cache_max: cache_max.as_u64(),
            patience: Duration::from_secs(60),
            sources: env::var("TFREPRO_SOURCES").map_or(Ok(Source::ALL.to_vec()), |names| sources(&names))?,
            conda_channel: filled("TFREPRO_CONDA_CHANNEL").unwrap_or_else(|| Source::CondaForge.to_string()),
        })
    }
}

fn sources(names: &str) -> Result<Vec<Source>, Mistake> {
    let source = |name: &str| {
        Source::ALL.into_iter().find(|source| source.to_string() == name).ok_or_else(|| {
            Mistake::new(format!("TFREPRO_SOURCES names `{name}`, which is not a source"))
                .suggest(name, Source::ALL.map(|s| s.to_string()))
        })
    };
    names.split(',').map(str::trim).filter(|name| !name.is_empty()).map(source).collect()
}
