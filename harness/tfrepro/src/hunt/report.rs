//! A hunt's findings, for people and as JSON.

use serde_json::{Value as Json, json};
use tfrepro_core::document;

use super::Findings;
use super::findings::{Finding, Unchecked};
use crate::report::activity::printable;
use crate::report::{HEADING, plural};

impl Finding {
    /// For the moment at which it is found.
    pub(super) fn line(&self) -> String {
        let kind = if self.doubt.is_some() { "doubted" } else { "found" };
        printable(&format!("  {kind}: {} {}: {}", self.law, self.address, self.summary))
    }

    fn paragraph(&self) -> String {
        let mut lines = vec![format!("  {} {} ({})", self.law, self.address, self.config.display())];
        lines.push(format!("    {}", self.summary));
        lines.extend(self.doubt.iter().map(|doubt| format!("    doubt: {doubt}")));
        if let (Some(version), Some(doubt)) = (&self.cleared_by, self.doubts.first()) {
            lines.push(format!("    doubt, cleared because {version} copes: {}", doubt.summary));
        }
        if !self.modelled.is_empty() {
            lines.push(format!("    modelled: {}", self.modelled.join(", ")));
        }
        let remark = if self.is_minimized { "" } else { " (not fully minimized)" };
        lines.push(format!("    {}{remark}", self.scenario.display()));
        lines.iter().map(|line| printable(line) + "\n").collect()
    }

    fn to_json(&self) -> Json {
        let doubts = self.doubts.iter().map(|doubt| {
            json!({ "kind": doubt.kind.name(), "service": doubt.service, "operation": doubt.operation, "path": doubt.path })
        });
        json!({
            "check": self.law.name(),
            "address": self.address,
            "summary": self.summary,
            "doubted": self.doubt.is_some(),
            "scenario": self.scenario.display().to_string(),
            "config": self.config.display().to_string(),
            "version": self.version,
            "minimized": self.is_minimized,
            "reason": self.doubt,
            "doubts": Json::from_iter(doubts),
            "doubt_cleared_by": self.cleared_by,
            "modelled": self.modelled,
        })
    }
}

impl Unchecked {
    fn line(&self) -> String {
        let config = self.config.display();
        let what = if self.address.is_empty() { config.to_string() } else { format!("{} ({config})", self.address) };
        printable(&format!("  {what}: {}", self.reason)) + "\n"
    }
}

pub fn for_people(findings: &Findings, seed: u64) -> String {
    let tally = findings.tally();
    let (doubted, undoubted): (Vec<_>, Vec<_>) = tally.findings.iter().partition(|finding| finding.doubt.is_some());
    let sections: [(&str, String); 3] = [
        ("Findings", undoubted.iter().copied().map(Finding::paragraph).collect()),
        (
            "Doubted: the emulator or the config may have caused these",
            doubted.iter().copied().map(Finding::paragraph).collect(),
        ),
        ("Not checked", tally.unchecked.iter().map(Unchecked::line).collect()),
    ];
    let mut text = String::new();
    for (heading, body) in sections.iter().filter(|(_, body)| !body.is_empty()) {
        text += &format!("{HEADING}{heading}{HEADING:#}\n{body}\n");
    }
    for note in &tally.notes {
        text += &format!("note: {}\n", printable(note));
    }
    text += &format!(
        "{} and {} doubted, from {} in {} s with seed {seed}",
        plural(undoubted.len(), "finding"),
        doubted.len(),
        plural(tally.trials, "trial"),
        tally.duration.as_secs()
    );
    if tally.untried > 0 {
        text += &format!("; {} not tried", plural(tally.untried, "more trial"));
    }
    text + "\n"
}

pub fn json(findings: &Findings, seed: u64) -> String {
    let tally = findings.tally();
    let unchecked = tally.unchecked.iter().map(|entry| {
        json!({ "config": entry.config.display().to_string(), "address": entry.address, "reason": entry.reason })
    });
    document::render(json!({
        "findings": Json::from_iter(tally.findings.iter().map(Finding::to_json)),
        "unchecked": Json::from_iter(unchecked),
        "trials": tally.trials,
        "untried": tally.untried,
        "seed": seed,
        "seconds": tally.duration.as_secs_f64(),
        "notes": tally.notes,
    }))
}
