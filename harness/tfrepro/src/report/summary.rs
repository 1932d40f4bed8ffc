//! The table of release against verdict.

use tfrepro_core::timings::PART_NAMES;
use tfrepro_core::verdict::{Standing, Verdict};

use super::{BAD, FAINT, GOOD, HEADING, NOTABLE, evidence, plural, table};
use crate::run::RunResult;

/// Each run's evidence, then a table for each scenario, then the count.
pub fn render(results: &[RunResult]) -> String {
    let evidence: String = results.iter().map(evidence::render).collect();
    let tables: String = results.chunk_by(|a, b| a.job.loaded.path() == b.job.loaded.path()).map(scenario).collect();
    format!("{evidence}{tables}\n{}\n", count(results))
}

pub fn scenario(results: &[RunResult]) -> String {
    let Some(first) = results.first() else { return String::new() };
    let scenario = first.scenario();
    let header = [&scenario.subject.name.value, "terraform", "verdict"].map(|title| format!("{FAINT}{title}{FAINT:#}"));
    let rows: Vec<_> = std::iter::once(header.to_vec()).chain(results.iter().map(row)).collect();
    let mut text = format!(
        "\n{HEADING}{}{HEADING:#} ({})\n{}",
        scenario.title,
        scenario.source.path.display(),
        table("  ", &rows)
    );

    // A remark that holds for only some releases says which.
    let mut remarks: Vec<(String, Vec<String>)> = Vec::new();
    for (result, remark) in
        results.iter().flat_map(|result| self::remarks(result).into_iter().map(move |remark| (result, remark)))
    {
        match remarks.iter_mut().find(|(earlier, _)| *earlier == remark) {
            Some((_, versions)) => versions.push(result.version()),
            None => remarks.push((remark, vec![result.version()])),
        }
    }
    for (remark, versions) in remarks {
        let which = if versions.len() < results.len() { format!(" ({})", versions.join(", ")) } else { String::new() };
        text += &format!("  {remark}{which}\n");
    }
    text
}

/// What a reader must know beside the verdict.
pub fn remarks(result: &RunResult) -> Vec<String> {
    let modelled = result.modelled.iter().map(ToString::to_string);
    let shrugged_off = result.shrugged_off().into_iter().map(|trouble| format!("shrugged off: {trouble}"));
    let notes = result.notes.iter().map(|note| format!("note: {note}"));
    let kept = result.kept.iter().map(|kept| format!("kept: {}", kept.config.display()));
    modelled.chain(shrugged_off).chain(notes).chain(kept).collect()
}

fn row(result: &RunResult) -> Vec<String> {
    if result.is_skipped() {
        return vec![result.version(), "-".to_owned(), format!("{FAINT}skipped{FAINT:#}"), standing(result)];
    }
    let style = match result.verdict {
        Verdict::Correct => GOOD,
        Verdict::Reproduced => NOTABLE,
        Verdict::Inconclusive => BAD,
    };
    let alarm = if result.passed() { anstyle::Style::new() } else { BAD };
    vec![
        result.version(),
        result.tools.terraform_version.as_ref().map_or("-".to_owned(), ToString::to_string),
        format!("{style}{}{style:#}", verdict(result)),
        format!("{alarm}{}{alarm:#}", standing(result)),
    ]
}

pub fn verdict(result: &RunResult) -> String {
    match result.verdict {
        _ if result.attempts < 2 => result.verdict.to_string(),
        Verdict::Reproduced => format!("reproduced in {} of {}", result.symptoms, result.attempts),
        other => format!("{other} after {} attempts", result.attempts),
    }
}

pub fn standing(result: &RunResult) -> String {
    match result.standing {
        _ if result.mistake.is_some() => "a mistake, shown above".to_owned(),
        Standing::AsExpected => "as expected".to_owned(),
        Standing::Regression => "regression: this release is outside `affected`".to_owned(),
        Standing::OlderThanAffected => "regression on a release older than `affected`: widen it".to_owned(),
        Standing::Fixed => "fixed: narrow `affected` to leave this release out".to_owned(),
        Standing::Unexpected => "unexpected: not the verdict that --expect names".to_owned(),
        Standing::Skipped => "`skip` names this release".to_owned(),
        Standing::Inconclusive => {
            let cause = result.cause.as_deref().unwrap_or_default();
            cause.char_indices().nth(100).map_or(cause.to_owned(), |(cut, _)| format!("{}…", &cause[..cut]))
        }
    }
}

fn count(results: &[RunResult]) -> String {
    let count = |standing| results.iter().filter(|result| result.standing == standing).count();
    let [expected, inconclusive, skipped] =
        [Standing::AsExpected, Standing::Inconclusive, Standing::Skipped].map(count);
    let unexpected = results.len() - expected - inconclusive - skipped;
    let counts =
        [(expected, "as expected"), (unexpected, "unexpected"), (inconclusive, "inconclusive"), (skipped, "skipped")];
    let counts: Vec<_> =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, name)| format!("{count} {name}")).collect();
    format!("{}: {}", plural(results.len(), "run"), counts.join(", "))
}

/// Seconds of wall time. Without the relay, the provider's share is counted as Terraform's.
pub fn timings(results: &[RunResult]) -> String {
    let header =
        ["seconds"].into_iter().chain(PART_NAMES).chain(["total"]).map(|title| format!("{FAINT}{title}{FAINT:#}"));
    let row = |result: &RunResult| {
        let seconds =
            result.timings.into_iter().chain([result.duration()]).map(|spent| format!("{:.2}", spent.as_secs_f64()));
        std::iter::once(format!("{} {}", result.job.loaded.path().display(), result.version())).chain(seconds).collect()
    };
    format!("\n{}", table("", &std::iter::once(header.collect()).chain(results.iter().map(row)).collect::<Vec<_>>()))
}
