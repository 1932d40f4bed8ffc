//! Files that a command writes for the user.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tfrepro_core::source::Mistake;

/// The name of the scenario in a folder that tfrepro writes.
pub const SCENARIO: &str = "scenario.hcl";

/// For use before slow work, whose result [`create`] would then refuse.
pub fn refuse_existing(path: &Path) -> Result<(), Mistake> {
    match path.symlink_metadata() {
        Ok(_) => {
            Err(Mistake::new(format!("{} exists already", path.display())).help("move it, or choose another name"))
        }
        Err(_) => Ok(()),
    }
}

/// Never overwrites.
pub fn create(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write(path, content.as_ref(), |draft| draft.persist_noclobber(path))
}

/// Readers see the old file or the new one, never a part.
pub fn replace(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write(path, content.as_ref(), |draft| draft.persist(path))
}

fn write(
    path: &Path,
    content: &[u8],
    persist: impl FnOnce(tempfile::NamedTempFile) -> Result<std::fs::File, tempfile::PersistError>,
) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    let written = || {
        std::fs::create_dir_all(folder)?;
        // The umask narrows this, as it does for any new file.
        let ordinary = std::os::unix::fs::PermissionsExt::from_mode(0o666);
        let mut draft = tempfile::Builder::new().permissions(ordinary).tempfile_in(folder)?;
        draft.write_all(content)?;
        persist(draft).map(drop).map_err(|failure| failure.error)
    };
    written().with_context(|| format!("cannot write {}", path.display()))
}

/// How a file in `folder`, which is made if need be, names `target`.
pub fn path_from(folder: &Path, target: &Path) -> Result<PathBuf> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let target = target.canonicalize()?;
    let relative = pathdiff::diff_paths(&target, folder.canonicalize()?).unwrap_or(target);
    Ok(if relative.as_os_str().is_empty() { ".".into() } else { relative })
}
