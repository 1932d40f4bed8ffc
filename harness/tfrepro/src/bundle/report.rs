//! What `bundle` and `replay` print.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use tfrepro_core::manifest::Recorded;
use tfrepro_core::verdict::Verdict;
use tfrepro_runner::{Build, RunResult};

use super::Bundle;
use crate::report::cache::size;
use crate::report::plural;

/// What is in a bundle, and where it was written.
pub fn written(bundle: &Bundle, path: &Path, bytes: usize) -> String {
    format!(
        "\n{}\nwrote {} ({})\n\
         Read it before you attach it: only what is known to be sensitive was replaced. issue.md is the report's text.\n",
        listing(bundle),
        path.display(),
        size(bytes as u64)
    )
}

fn listing(Bundle { files, left_out, scrubbing }: &Bundle) -> String {
    let mut text = "in the bundle:\n".to_owned();
    for (path, content) in &files.0 {
        let caveat = if str::from_utf8(content).is_err() { "  (not text, so check it yourself)" } else { "" };
        text += &format!("  {}{caveat}\n", path.display());
    }
    if !left_out.is_empty() {
        text += &format!("left out, {}: {}\n", plural(left_out.len(), "file"), names(left_out));
    }
    for (omission, paths) in &scrubbing.dropped {
        text += &format!("left out, as it {}: {}\n", omission.reason(), names(paths));
    }
    for (omission, paths) in &scrubbing.marked {
        text += &format!("left out, a part that {}: see {} in {}\n", omission.reason(), omission.mark(), names(paths));
    }
    if !scrubbing.replaced.is_empty() {
        let or_left_out = if scrubbing.marked.is_empty() { "" } else { ", or left out" };
        text += &format!("replaced by stand-ins{or_left_out}: {}\n", scrubbing.replaced.join(", "));
    }
    for place in &scrubbing.kept {
        text += &format!("KEPT, because replacing it changes the verdict: what may be a secret at {place}\n");
    }
    for (place, paths) in &scrubbing.remaining {
        text += &format!("NOT replaced everywhere: {place} is still part of a text or a name in {}\n", names(paths));
    }
    text
}

fn names<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> String {
    const AT_MOST: usize = 20;
    let mut paths = paths.into_iter();
    let names = paths.by_ref().take(AT_MOST).map(|path| path.display()).join(", ");
    if paths.next().is_some() { format!("{names}, …") } else { names }
}

/// How a replay's verdict compares with the one in the bundle's manifest.
pub fn against_record(result: &RunResult, recorded: &Recorded) -> String {
    let relation = if result.verdict == Verdict::Inconclusive {
        "says nothing about"
    } else if result.verdict == recorded.verdict {
        "matches"
    } else {
        "does not match"
    };
    let mut text = format!(
        "{} is {}, which {relation} the recorded verdict: {} on {}\n",
        result.version(),
        result.verdict,
        recorded.verdict,
        recorded.version
    );
    let is_candidate = result.facts.tools.provider_version.as_ref() != Some(&recorded.version);
    if is_candidate && recorded.verdict == Verdict::Reproduced && result.verdict == Verdict::Correct {
        let cure = match result.job.provider {
            Build::Path(_) => "this build".to_owned(),
            Build::Release(_) => result.version(),
        };
        text += &format!("The bug is fixed in {cure}.");
        text += if result.job.expect.is_none() { " With --expect correct, that exits with 0.\n" } else { "\n" };
    }
    text
}
