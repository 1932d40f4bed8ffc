//! How checks and step outcomes add up to a verdict, and whether that verdict was expected.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::outcome::Outcome;
use crate::version::{Constraint, Version};

/// What a run says about the bug.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Every check held.
    Correct,
    /// A check showed its symptom.
    Reproduced,
    /// The run says nothing about the bug, either way.
    Inconclusive,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Correct => "correct",
            Self::Reproduced => "reproduced",
            Self::Inconclusive => "inconclusive",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckResult {
    Holds,
    /// An `expect` showed its symptom.
    Reproduced,
    /// `that` and `symptom` were both true.
    Both,
    /// Neither `that` nor `symptom` was true.
    Neither,
    /// A `require` was not true.
    Unmet,
}

impl CheckResult {
    pub fn of_require(that: bool) -> Self {
        if that { Self::Holds } else { Self::Unmet }
    }

    /// Pass `false` for an expression that could not be evaluated.
    pub fn of_expect(that: bool, symptom: bool) -> Self {
        match (that, symptom) {
            (true, false) => Self::Holds,
            (false, true) => Self::Reproduced,
            (true, true) => Self::Both,
            (false, false) => Self::Neither,
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Holds => "the check holds",
            Self::Reproduced => "the symptom showed",
            Self::Both => "`that` and `symptom` are both true, so the check cannot tell them apart",
            Self::Neither => "neither `that` nor `symptom` is true",
            Self::Unmet => "a `require` was not met",
        }
    }
}

/// What one step adds to the verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ruling {
    Clear,
    Symptom,
    /// The step did its work, but a check could not decide.
    Undecided(String),
    /// Nothing after this step would mean anything.
    Broken(String),
}

impl Ruling {
    pub fn of(outcome: &Outcome, meant_to_fail: bool, checks: &[CheckResult]) -> Self {
        if let (false, Some(trouble)) = (outcome.ok, outcome.troubles.first()) {
            return Self::Broken(format!("it failed after harness trouble: {trouble}"));
        }
        let unmet = checks.contains(&CheckResult::Unmet);
        if !unmet && checks.contains(&CheckResult::Reproduced) {
            return Self::Symptom;
        }
        let cause = if outcome.timed_out {
            "it hit its timeout".to_owned()
        } else if !outcome.ok && !meant_to_fail {
            format!("it failed: {}", outcome.error.lines().next().unwrap_or_default())
        } else if unmet {
            CheckResult::Unmet.describe().to_owned()
        } else if outcome.ok && meant_to_fail {
            "it has `fails = true`, but succeeded".to_owned()
        } else {
            let undecided = checks.iter().find(|check| **check != CheckResult::Holds);
            return undecided.map_or(Self::Clear, |check| Self::Undecided(check.describe().to_owned()));
        };
        Self::Broken(cause)
    }
}

/// Keeps the first finding of a run, which no later step can overturn.
#[derive(Debug, Default)]
pub struct Judge {
    finding: Option<(Verdict, String)>,
}

impl Judge {
    /// Returns whether later steps are still worth running.
    pub fn record(&mut self, step: &str, ruling: &Ruling) -> bool {
        match ruling {
            Ruling::Clear => {}
            Ruling::Symptom => {
                self.finding.get_or_insert_with(|| (Verdict::Reproduced, format!("{step}: the symptom showed")));
            }
            Ruling::Undecided(cause) | Ruling::Broken(cause) => self.doubt(format!("{step}: {cause}")),
        }
        !matches!(ruling, Ruling::Broken(_)) && self.verdict() != Verdict::Inconclusive
    }

    /// Rules out `correct`. A symptom that was already seen stands.
    pub fn doubt(&mut self, cause: String) {
        self.finding.get_or_insert((Verdict::Inconclusive, cause));
    }

    /// Takes back a symptom, which turns out to have shown for another reason than the one under test.
    pub fn overrule(&mut self, cause: String) {
        self.finding.take_if(|(verdict, _)| *verdict == Verdict::Reproduced);
        self.doubt(cause);
    }

    pub fn verdict(&self) -> Verdict {
        self.finding.as_ref().map_or(Verdict::Correct, |(verdict, _)| *verdict)
    }

    pub fn cause(&self) -> Option<&str> {
        self.finding.as_ref().map(|(_, cause)| cause.as_str())
    }
}

/// A verdict set against what was expected of that release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    AsExpected,
    Regression,
    /// Reproduced on a release older than all of `affected`.
    OlderThanAffected,
    /// Correct inside `affected`.
    Fixed,
    /// Not the verdict that `--expect` named.
    Unexpected,
    Inconclusive,
    /// Not run, because `skip` names the release.
    Skipped,
}

impl Standing {
    /// `version` is `None` for a local build, to which `affected` does not apply.
    pub fn of(
        verdict: Verdict,
        expect: Option<Verdict>,
        affected: Option<&[Constraint]>,
        version: Option<&Version>,
    ) -> Self {
        match (verdict, expect, affected.zip(version)) {
            (Verdict::Inconclusive, ..) => Self::Inconclusive,
            (_, Some(expected), _) if verdict != expected => Self::Unexpected,
            (_, None, Some((affected, version))) => {
                match (verdict, affected.iter().any(|range| range.allows(version))) {
                    (Verdict::Correct, true) => Self::Fixed,
                    (Verdict::Reproduced, false)
                        if !affected.is_empty() && affected.iter().all(|range| range.starts_after(version)) =>
                    {
                        Self::OlderThanAffected
                    }
                    (Verdict::Reproduced, false) => Self::Regression,
                    _ => Self::AsExpected,
                }
            }
            _ => Self::AsExpected,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CheckResult::{Both, Holds, Neither, Reproduced, Unmet};
    use super::*;

    fn verdict(steps: &[(&Outcome, bool, &[CheckResult])]) -> Verdict {
        let mut judge = Judge::default();
        let _ = steps.iter().all(|(outcome, fails, checks)| judge.record("step", &Ruling::of(outcome, *fails, checks)));
        judge.verdict()
    }

    #[test]
    fn steps_add_up_to_a_verdict() {
        let ok = &Outcome::succeeded();
        let failed = &Outcome::default();
        let timed_out = &Outcome { timed_out: true, ..Outcome::default() };
        let gap = &Outcome { troubles: vec!["gap".into()], ..Outcome::default() };
        let shrugged_off = &Outcome { ok: true, ..gap.clone() };

        for steps in [&[(ok, false, &[Holds][..])][..], &[(failed, true, &[Holds])], &[(shrugged_off, false, &[Holds])]]
        {
            assert_eq!(verdict(steps), Verdict::Correct, "{steps:?}");
        }
        for steps in [
            &[(failed, false, &[Neither, Reproduced][..])][..],
            &[(timed_out, false, &[Reproduced])],
            &[(ok, false, &[Reproduced]), (gap, false, &[Unmet])],
        ] {
            assert_eq!(verdict(steps), Verdict::Reproduced, "{steps:?}");
        }
        for steps in [
            &[(ok, false, &[Holds, Both][..])][..],
            &[(ok, false, &[Neither]), (ok, false, &[Reproduced])],
            &[(ok, false, &[Reproduced, Unmet])],
            &[(failed, false, &[Holds])],
            &[(ok, true, &[Holds])],
            &[(timed_out, true, &[Holds])],
            &[(gap, false, &[Reproduced])],
            &[(gap, true, &[Holds])],
        ] {
            assert_eq!(verdict(steps), Verdict::Inconclusive, "{steps:?}");
        }
    }

    #[test]
    fn affected_decides_what_is_expected() {
        let affected = ["5.1.0".parse().unwrap(), ">= 5.20, < 5.25".parse().unwrap()];
        let standing =
            |verdict, version: &str| Standing::of(verdict, None, Some(&affected), Some(&version.parse().unwrap()));
        assert_eq!(standing(Verdict::Reproduced, "5.24.0"), Standing::AsExpected);
        assert_eq!(standing(Verdict::Reproduced, "5.25.0"), Standing::Regression);
        assert_eq!(standing(Verdict::Reproduced, "5.10.0"), Standing::Regression);
        assert_eq!(standing(Verdict::Reproduced, "5.0.0"), Standing::OlderThanAffected);
        assert_eq!(standing(Verdict::Correct, "5.1.0"), Standing::Fixed);
        assert_eq!(standing(Verdict::Correct, "5.25.0"), Standing::AsExpected);
        assert_eq!(
            Standing::of(Verdict::Reproduced, None, Some(&[]), Some(&Version::new(1, 0, 0))),
            Standing::Regression
        );
        assert_eq!(standing(Verdict::Inconclusive, "5.24.0"), Standing::Inconclusive);
        assert_eq!(Standing::of(Verdict::Reproduced, None, Some(&affected), None), Standing::AsExpected);
        assert_eq!(
            Standing::of(Verdict::Reproduced, Some(Verdict::Correct), Some(&affected), None),
            Standing::Unexpected
        );
    }
}
