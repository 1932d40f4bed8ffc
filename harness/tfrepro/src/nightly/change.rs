//! How a run differs from its baseline.

use std::path::{Component, Path};

use serde::{Deserialize, Serialize};
use tfrepro_core::verdict::{Standing, Verdict};

use crate::report::record::Record;

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Regression,
    /// A fix that `affected` does not know of.
    Fixed,
    Inconclusive,
    /// As expected, where the baseline was not.
    Recovered,
    /// Another verdict, as `affected` foresees.
    Foreseen,
    /// As expected, in a scenario that the baseline lacks.
    New,
}

impl Change {
    pub fn is_for_the_worse(self) -> bool {
        self <= Self::Inconclusive
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Regression => "regression",
            Self::Fixed => "fixed, unknown to `affected`",
            Self::Inconclusive => "became inconclusive",
            Self::Recovered => "as expected again",
            Self::Foreseen => "changed as `affected` foresees",
            Self::New => "new scenario",
        }
    }

    pub fn between(before: Option<&Record>, now: &Record) -> Option<Self> {
        let verdict = now.verdict?;
        let worse = match verdict {
            _ if now.mistake => Self::Inconclusive,
            Verdict::Reproduced => Self::Regression,
            Verdict::Correct => Self::Fixed,
            Verdict::Inconclusive => Self::Inconclusive,
        };
        let Some(before) = before else { return Some(if now.passed() { Self::New } else { worse }) };
        let is_same = before.verdict == now.verdict;
        match (before.passed(), now.passed()) {
            (false, false) if is_same => None,
            (_, false) => Some(worse),
            // With no `affected`, every definite verdict passes, and only the baseline shows a flip.
            (_, true) if !is_same && now.affected.is_none() && before.standing != Standing::Inconclusive => Some(worse),
            (false, true) => Some(Self::Recovered),
            (true, true) => (!is_same).then_some(Self::Foreseen),
        }
    }
}

pub struct Baseline(pub Vec<Record>);

impl Baseline {
    /// The same release or else the newest, and of several Terraforms the same or else the newest.
    pub fn counterpart(&self, now: &Record) -> Option<&Record> {
        fn parts(path: &str) -> impl Iterator<Item = Component<'_>> {
            Path::new(path).components().filter(|part| *part != Component::CurDir)
        }
        let same_scenario = self.0.iter().filter(|before| parts(&before.scenario).eq(parts(&now.scenario)));
        same_scenario.max_by_key(|before| {
            (before.version == now.version, before.release(), before.terraform == now.terraform, &before.terraform)
        })
    }
}
