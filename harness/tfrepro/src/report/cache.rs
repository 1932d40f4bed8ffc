//! What the `cache` commands print.

use std::time::Duration;

use bytesize::ByteSize;
use serde_json::{Value as Json, json};
use tfrepro_core::document;
use tfrepro_toolchain::{Cache, Entry};

use super::{FAINT, table};

fn size(bytes: u64) -> String {
    ByteSize(bytes).display().si().to_string()
}

pub fn list(cache: &Cache) -> String {
    let entries = cache.entries();
    let header = ["name", "version", "source", "size", "last used"].map(|title| format!("{FAINT}{title}{FAINT:#}"));
    let rows = entries.iter().rev().map(|(entry, used)| {
        let minutes = used.elapsed().unwrap_or_default().as_secs() / 60;
        let age = humantime::format_duration(Duration::from_secs(minutes * 60)).to_string();
        let age = if minutes == 0 {
            "just now".to_owned()
        } else {
            format!("{} ago", age.split(' ').next().unwrap_or_default())
        };
        vec![entry.name.clone(), entry.version.clone(), entry.source.clone(), size(entry.bytes), age]
    });
    let rows: Vec<_> = (!entries.is_empty()).then(|| header.to_vec()).into_iter().chain(rows).collect();
    format!("{}{}", table("", &rows), total(cache))
}

pub fn list_json(cache: &Cache) -> String {
    let entry = |(entry, used): (Entry, _)| {
        let used = humantime::format_rfc3339_seconds(used).to_string();
        json!({ "name": entry.name, "version": entry.version, "source": entry.source, "bytes": entry.bytes, "binary": cache.binary_of(&entry).to_string_lossy(), "sha256": entry.sha256, "last_used": used })
    };
    let entries: Json = cache.entries().into_iter().rev().map(entry).collect();
    document::render(
        json!({ "folder": cache.root().to_string_lossy(), "max_bytes": cache.max_bytes(), "entries": entries }),
    )
}

pub fn added(entry: &Entry) -> String {
    format!("added {} {} ({})\n", entry.name, entry.version, size(entry.bytes))
}

pub fn pruned(cache: &Cache, removed: &[Entry]) -> String {
    let lines: String = removed
        .iter()
        .map(|entry| format!("removed {} {} ({})\n", entry.name, entry.version, size(entry.bytes)))
        .collect();
    format!("{}{}", if removed.is_empty() { "nothing to remove\n" } else { &lines }, total(cache))
}

fn total(cache: &Cache) -> String {
    format!("{} of {} in {}\n", size(cache.bytes()), size(cache.max_bytes()), cache.root().display())
}
