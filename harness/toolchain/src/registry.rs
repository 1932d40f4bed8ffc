//! Terraform's registry, or the mirrors that the user has put in its place, as a source of providers.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use reqwest::Url;
use serde_json::{Value as Json, json};
use tfrepro_core::provider::ProviderSource;
use tfrepro_core::version::Version;
use walkdir::{DirEntry, WalkDir};

use crate::cli_config::{CliConfig, Method};
use crate::{installer, package};

/// The releases that `terraform init` would choose from.
pub async fn versions(client: &reqwest::Client, config: &CliConfig, provider: &ProviderSource) -> Result<Vec<Version>> {
    // A registry's token is that of its own host, wherever its API is.
    let get = async |url: Url, host: &str| {
        let mut request = client.get(url);
        if let Some(token) = config.token(host) {
            request = request.bearer_auth(token);
        }
        let response = request.send().await?;
        if response.status() == reqwest::StatusCode::NOT_FOUND {
            return Ok(Json::Null);
        }
        anyhow::Ok(serde_json::from_slice(&response.error_for_status()?.bytes().await?)?)
    };
    let mut names = Vec::new();
    for method in config.methods(provider) {
        match method {
            Method::Direct => {
                let discovery = Url::parse(&format!("https://{}/.well-known/terraform.json", provider.host))?;
                let base = match config.providers_url(&provider.host) {
                    Some(url) => url,
                    None => get(discovery.clone(), &provider.host).await?["providers.v1"]
                        .as_str()
                        .context("the host is no provider registry")?
                        .to_owned(),
                };
                let base = discovery.join(&format!("{}/", base.trim_end_matches('/')))?;
                let listing =
                    get(base.join(&format!("{}/{}/versions", provider.namespace, provider.name))?, &provider.host)
                        .await?;
                let releases = listing["versions"].as_array().into_iter().flatten();
                names.extend(releases.filter_map(|release| release["version"].as_str().map(str::to_owned)));
            }
            Method::NetworkMirror(base) => {
                let index = Url::parse(&base)?.join(&format!("./{}/index.json", provider.qualified()))?;
                ensure!(index.scheme() == "https", "a network_mirror must be an https URL");
                let listing = get(index.clone(), index.authority()).await?;
                names.extend(listing["versions"].as_object().into_iter().flat_map(|releases| releases.keys().cloned()));
            }
            Method::FilesystemMirror(root) => names.extend(mirrored_versions(&root, provider)),
        }
    }
    Ok(names.iter().filter_map(|name| name.parse().ok()).collect())
}

/// A release is `terraform-provider-NAME_VERSION_OS_ARCH.zip`, or unpacked in `VERSION/OS_ARCH/`.
/// Like Terraform, this follows no link between the root and those.
fn mirrored_versions(root: &Path, provider: &ProviderSource) -> Vec<String> {
    let (folder, prefix) = (root.join(provider.qualified()), format!("terraform-provider-{}_", provider.name));
    let version = |entry: DirEntry| {
        let inside = entry.path().strip_prefix(&folder).ok()?.to_str()?.to_lowercase();
        if let Some((version, platform)) = inside.split_once('/') {
            return (entry.path().is_dir() && platform.matches('_').count() == 1).then(|| version.to_owned());
        }
        let (version, platform) = inside.strip_prefix(&prefix)?.strip_suffix(".zip")?.split_once('_')?;
        (!entry.file_type().is_dir() && platform.contains('_')).then(|| version.to_owned())
    };
    let is_on_the_way = |entry: &DirEntry| folder.starts_with(entry.path()) || entry.path().starts_with(&folder);
    WalkDir::new(root).max_depth(5).into_iter().filter_entry(is_on_the_way).flatten().filter_map(version).collect()
}

/// Terraform does the download, and checks hashes and signatures as it would for the user.
pub async fn install(terraform: &Path, provider: &ProviderSource, version: &Version, folder: &Path) -> Result<PathBuf> {
    let scratch = tempfile::tempdir_in(folder)?;
    let requirement = json!({ "wanted": { "source": provider.qualified(), "version": version } });
    fs::write(
        scratch.path().join("main.tf.json"),
        json!({ "terraform": { "required_providers": requirement } }).to_string(),
    )?;

    installer::run(installer::terraform(terraform, scratch.path())?.args([
        "init",
        "-backend=false",
        "-input=false",
        "-no-color",
    ]))
    .await?;

    let name = format!("terraform-provider-{}", provider.name);
    let binary = folder.join(&name);
    // Copied, because a filesystem mirror's release is only linked here.
    fs::copy(package::find_binary(&scratch.path().join(".terraform"), &name)?, &binary)?;
    Ok(binary)
}
