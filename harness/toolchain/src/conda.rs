//! conda-forge as a source of binaries.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rattler_cache::package_cache::{CacheReporter, PackageCache};
use rattler_conda_types::{Channel, ChannelConfig, PackageName, RepoDataRecord, Subdir};
use rattler_repodata_gateway::Gateway;
use tfrepro_core::source::Mistake;
use tfrepro_core::version::Version;

use crate::Tool;
use crate::cache::{Cache, write_json};
use crate::progress::{FetchState, Progress, Task};

/// How long a release list is trusted when the newest release is wanted.
const LISTING_LIFE: Duration = Duration::from_secs(6 * 3600);
/// How long it is trusted to say that a release does not exist.
const ABSENCE_LIFE: Duration = Duration::from_secs(600);

pub struct Conda {
    pub channel: Channel,
    cache: Cache,
    /// Made on first use: loading certificates would slow down every run that needs no network.
    connection: OnceLock<(reqwest::Client, Gateway)>,
}

/// conda-forge names a provider without its namespace, so only HashiCorp's are beyond doubt.
fn package_name(tool: &Tool) -> Option<String> {
    match tool {
        Tool::Terraform | Tool::Micromamba => Some(tool.to_string()),
        Tool::Provider(source) => {
            // awscc is not packaged there.
            let packaged = source.is_on_default_host() && source.namespace == "hashicorp" && source.name != "awscc";
            packaged.then(|| format!("terraform-provider-{}", source.name))
        }
    }
}

fn version_of(record: &RepoDataRecord) -> Option<Version> {
    record.package_record.version.as_str().parse().ok()
}

impl Conda {
    pub fn new(channel: &str, cache: &Cache) -> Result<Self, Mistake> {
        let channel = Channel::from_str(channel, &ChannelConfig::default_with_root_dir(cache.root().to_owned()))
            .map_err(|error| Mistake::new(format!("TFREPRO_CONDA_CHANNEL is not a channel's URL: {error}")))?;
        Ok(Self { channel, cache: cache.clone(), connection: OnceLock::new() })
    }

    fn connect(&self) -> Result<&(reqwest::Client, Gateway)> {
        if let Some(connection) = self.connection.get() {
            return Ok(connection);
        }
        let client = reqwest::Client::builder()
            .user_agent(concat!("tfrepro/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(Duration::from_secs(10))
            .read_timeout(Duration::from_secs(120))
            .build()?;
        let gateway =
            Gateway::builder().with_client(client.clone()).with_cache_dir(self.cache.root().join("repodata")).finish();
        Ok(self.connection.get_or_init(|| (client, gateway)))
    }

    pub async fn versions(&self, tool: &Tool, progress: &Progress) -> Result<Vec<Version>> {
        let Some(package) = package_name(tool) else { return Ok(Vec::new()) };
        Ok(self.records(&package, LISTING_LIFE, progress).await?.iter().filter_map(version_of).collect())
    }

    /// Unpacks a release into `folder` and returns its binary, or `None` if conda-forge lacks it.
    pub async fn install(
        &self,
        tool: &Tool,
        version: &Version,
        folder: &Path,
        progress: &Progress,
    ) -> Result<Option<PathBuf>> {
        let Some(package) = package_name(tool) else { return Ok(None) };
        for life in [LISTING_LIFE, ABSENCE_LIFE] {
            let builds = self
                .records(&package, life, progress)
                .await?
                .into_iter()
                .filter(|record| version_of(record).as_ref() == Some(version));
            // `.conda` unpacks several times faster than `.tar.bz2`.
            let best =
                builds.max_by_key(|record| (record.package_record.build_number, record.url.path().ends_with(".conda")));
            if let Some(record) = best {
                let task = Arc::new(Task::start(progress, format!("{tool} {version}")));
                return self.unpack(&record, &package, folder, task).await.map(Some);
            }
        }
        Ok(None)
    }

    async fn unpack(&self, record: &RepoDataRecord, package: &str, folder: &Path, task: Arc<Task>) -> Result<PathBuf> {
        let described = &record.package_record;
        ensure!(described.sha256.is_some() || described.md5.is_some(), "the index gives no checksum for {package}");
        let download = tempfile::tempdir_in(folder)?;
        let client = self.connect()?.0.clone().into();
        let unpacked = PackageCache::new(download.path())
            .get_or_fetch_from_url(described, record.url.clone(), client, Some(task), None)
            .await?;
        let files =
            walkdir::WalkDir::new(unpacked.path()).into_iter().flatten().filter(|file| file.file_type().is_file());
        let found = files
            .filter(|file| file.file_name().to_string_lossy().starts_with(package))
            .max_by_key(|file| file.metadata().map_or(0, |file| file.len()))
            .with_context(|| format!("the package holds no {package} binary"))?;
        let binary = folder.join(package);
        fs::rename(found.path(), &binary)?;
        Ok(binary)
    }

    /// Kept by package, because a mirror without shards sends its whole index for every question.
    async fn records(&self, package: &str, life: Duration, progress: &Progress) -> Result<Vec<RepoDataRecord>> {
        let path = self.cache.root().join("listings").join(format!("conda-{package}.json"));
        let _asking = self.cache.wait_for_lock("conda-index", File::try_lock).await?;
        let age = path.metadata().and_then(|file| file.modified()).ok().and_then(|written| written.elapsed().ok());
        let channel = self.channel.base_url.to_string();
        if age.is_some_and(|age| age < life)
            && let Ok((listed_from, records)) =
                serde_json::from_slice::<(String, Vec<RepoDataRecord>)>(&fs::read(&path)?)
            && listed_from == channel
        {
            return Ok(records);
        }
        let _task = Task::start(progress, format!("the list of {package} releases"));
        let platform = Subdir::current().context("conda-forge has no packages for this platform")?;
        let answer =
            self.connect()?.1.query([self.channel.clone()], [platform], [PackageName::try_from(package)?]).await?;
        let records: Vec<RepoDataRecord> = answer.repodata.iter().flat_map(|subdir| subdir.iter()).cloned().collect();
        write_json(&path, &(channel, &records))?;
        Ok(records)
    }
}

impl CacheReporter for Task {
    fn on_download_progress(&self, _: usize, bytes: u64, total: Option<u64>) {
        self.report(FetchState::Received { bytes, total });
    }

    fn on_download_start(&self) -> usize {
        0
    }

    fn on_download_completed(&self, _: usize) {}

    fn on_validate_start(&self) -> usize {
        0
    }

    fn on_validate_complete(&self, _: usize) {}
}
