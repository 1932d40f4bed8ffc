//! A bundle's zip file. One that is read is a stranger's.

use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tfrepro_core::source::Mistake;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::package::Files;

/// GitHub's limit for an attachment.
const PACKED_LIMIT: usize = 25_000_000;
const UNPACKED_LIMIT: u64 = 100_000_000;
const ENTRY_LIMIT: usize = 20_000;

pub fn pack(files: &Files) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in &files.0 {
        let mode = if content.starts_with(b"#!") { 0o755 } else { 0o644 };
        zip.start_file(path.to_string_lossy(), SimpleFileOptions::default().unix_permissions(mode))?;
        zip.write_all(content)?;
    }
    let (packed, unpacked) =
        (zip.finish()?.into_inner(), files.0.values().map(|content| content.len() as u64).sum::<u64>());
    let largest = files.0.iter().max_by_key(|(_, content)| content.len()).map(|(path, _)| path.display().to_string());
    ensure!(
        packed.len() < PACKED_LIMIT && unpacked <= UNPACKED_LIMIT && files.0.len() <= ENTRY_LIMIT,
        "the bundle would be past the limit of 25 MB, or of 100 MB and 20,000 files unpacked; its largest file is {}, \
         and `tfrepro minimize` may help",
        largest.unwrap_or_default()
    );
    Ok(packed)
}

pub fn read(path: &Path) -> Result<Files, Mistake> {
    let refuse = |reason: String| {
        Mistake::new(format!("{} cannot be replayed: {reason}", path.display()))
            .help("give a zip file that `tfrepro bundle` made")
    };
    if !path.is_file() {
        return Err(refuse("there is no such file".to_owned()));
    }
    let file = std::fs::File::open(path).map_err(|error| refuse(error.to_string()))?;
    let mut zip = ZipArchive::new(std::io::BufReader::new(file)).map_err(|error| refuse(error.to_string()))?;
    let too_large = || refuse("it is past the limit of 100 MB and 20,000 files unpacked".to_owned());
    if zip.len() > ENTRY_LIMIT || zip.decompressed_size().is_some_and(|size| size > UNPACKED_LIMIT.into()) {
        return Err(too_large());
    }
    let (mut files, mut room) = (Files::default(), UNPACKED_LIMIT);
    for place in 0..zip.len() {
        let entry = zip.by_index(place).map_err(|error| refuse(error.to_string()))?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let parts = Vec::from_iter(name.split(['/', '\\']));
        if parts[0].is_empty() || parts[0].ends_with(':') || parts.contains(&"..") || name.contains('\0') {
            return Err(refuse(format!("the entry {name:?} has `..` in its name, or an absolute path")));
        }
        if entry.is_symlink() {
            return Err(refuse(format!("the entry {name:?} is a link")));
        }
        if !entry.is_dir() {
            // The sizes that a zip declares may be lies.
            let mut content = Vec::new();
            entry.take(room + 1).read_to_end(&mut content).map_err(|error| refuse(format!("{name:?}: {error}")))?;
            room = room.checked_sub(content.len() as u64).ok_or_else(too_large)?;
            files.0.insert(parts.into_iter().filter(|part| *part != ".").collect::<PathBuf>(), content);
        }
    }
    match files
        .0
        .keys()
        .find(|path| path.ancestors().skip(1).any(|outer| files.0.contains_key(outer)) || path.file_name().is_none())
    {
        Some(path) => Err(refuse(format!("the entry {path:?} lies inside a file"))),
        None => Ok(files),
    }
}
