//! What conda packages and provider archives have in common.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// The largest file whose name starts with `name`: its place and suffix have changed over the years.
pub fn find_binary(unpacked: &Path, name: &str) -> Result<PathBuf> {
    let files =
        WalkDir::new(unpacked).follow_links(true).into_iter().flatten().filter(|file| file.file_type().is_file());
    let named = files.filter(|file| file.file_name().to_string_lossy().starts_with(name));
    let largest = named.max_by_key(|file| file.metadata().map_or(0, |file| file.len()));
    Ok(largest.with_context(|| format!("the package holds no {name} binary"))?.path().canonicalize()?)
}
