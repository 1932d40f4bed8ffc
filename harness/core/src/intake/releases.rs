//! Finds the release numbers that a report states.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};

use super::lines::{Line, Section};
use crate::regexes::pattern;
use crate::version::{Version, parse_version};

const NUMBER: &str = r"(?<number>\d+\.\d+\.\d+)";
/// People drop the last part, which is then taken to be 0.
const SHORT_NUMBER: &str = r"(?<number>\d+\.\d+(?:\.\d+)?)";
const NAME: &str = r"(?<name>[\w-]+)";
/// The end of a form's heading, and what may stand between that and the answer.
const FIELD: &str = r#"version(?:s|\(s\))?[-*:\s`"=]*(?:(?:console|shell|text|hashicorp/\w+|aws)\s+)?v?"#;
/// What prose puts between its verb and a release.
const FILLER: &str = r#"(?:\s+(?:the|aws|provider|version|release|hashicorp/\w+))*[\s:\[`"*]+v?"#;

/// The provider under test, whose name `Releases::of` has turned into "provider" where it stood in lower case.
const THE_PROVIDER: &str = "(?: the)?(?: aws| provider)?(?: provider)?";

fn in_prose(words: &str) -> Regex {
    pattern(&format!(r"(?i)\b(?:{words}){FILLER}{SHORT_NUMBER}"))
}

static FIXED_IN: LazyLock<Regex> = LazyLock::new(|| in_prose("(?:released|fixed|resolved) (?:in|by|with)"));
static WORKS_ON: LazyLock<Regex> = LazyLock::new(|| {
    let works = r"work(?:s|ed|ing)?(?: fine| well| correctly| as expected)? (?:on|in|with|under|up to)";
    let is_absent = "(?<negative>not|n't) (?:happen|occur|present|seen) (?:on|in|with)";
    let went_back = format!(r"(?:downgrad|revert|roll(?:ed|ing)? back|pin)\w*(?: back)?{THE_PROVIDER}(?: version)? to");
    in_prose(&format!(r"{works}|{is_absent}|{went_back}|(?:upgrad|bump)\w+{THE_PROVIDER} from"))
});
static WORKS_AFTER: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"(?i)\bv?{SHORT_NUMBER}[`*]*[ :-]+(?:works|worked|is fine|was fine)\b")));
static FAILS_ON: LazyLock<Regex> = LazyLock::new(|| {
    let fails = r"(?:fail|break|crash|happen|occur|reproduc)\w* (?:on|in|with)";
    let is_broken = r"(?<negative>not|\w+n't|no longer) (?:work\w*|fixed) (?:on|in|with)";
    let is_in_use = "(?:we are|we're|I am|I'm) (?:on|using)";
    in_prose(&format!(r"{fails}|{is_broken}|{is_in_use}|(?:upgrad|bump)\w+{THE_PROVIDER}(?: from \S+)? to"))
});
static SINCE: LazyLock<Regex> =
    LazyLock::new(|| in_prose("since|(?:introduced|broken?|regression|started|starting) (?:in|with|from)|as of"));

static TERRAFORM_PRINTED: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("Terraform v{NUMBER}")));
static TERRAFORM_FIELD: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!("(?i)terraform (?:core |cli )?{FIELD}{NUMBER}")));

/// In falling order of trust: what a command printed, a crash, a form's field, a lock file, a log, prose, a constraint.
static OF_A_PROVIDER: LazyLock<[Regex; 7]> = LazyLock::new(|| {
    [
        format!(r"(?:provider\.|/){NAME}\]? v?{NUMBER}"),
        format!(r"Stack trace from the terraform-provider-{NAME}_v{NUMBER}"),
        format!(r"(?im)^[#*\s]*{NAME} provider {FIELD}{SHORT_NUMBER}"),
        format!(r#"provider "[^"\n]*/{NAME}"\s*\{{\s*version\s*=\s*"{NUMBER}"#),
        format!(r"terraform-provider-{NAME}_v{NUMBER}"),
        format!(r"(?i)\b{NAME} provider(?: version)?[\s:`]+v?{NUMBER}"),
        format!(r#"{NAME}"?\s*=?\s*\{{[^{{}}]*?\bversion\s*=\s*"[~>= ]*{NUMBER}"#),
    ]
    .map(|text| pattern(&text))
});

#[derive(Clone, Debug)]
pub struct Stated {
    pub version: Version,
    pub line: usize,
}

#[derive(Debug, Default)]
pub struct Releases {
    /// The reporter's release of the provider under test.
    pub reported: Option<Stated>,
    pub works_on: Option<Stated>,
    /// The first that the steps name.
    pub upgraded_from: Option<Stated>,
    pub since: Option<Stated>,
    pub fixed_in: Option<Stated>,
    /// The reporter's releases of the config's other providers, by local name.
    pub others: BTreeMap<String, Stated>,
    pub terraform: Option<Stated>,
}

struct Reader<'a> {
    text: String,
    lines: &'a [Line],
}

impl Releases {
    pub(super) fn of(lines: &[Line], subject: &str, providers: &BTreeSet<&str>) -> Self {
        let reader = Reader::of(lines);
        let reported = reader.of_provider(subject).or_else(|| in_section(lines, Section::Versions));
        let terraform = reader.first(&TERRAFORM_PRINTED, |_| true).or_else(|| reader.first(&TERRAFORM_FIELD, |_| true));
        let prose = Reader { text: reader.text.replace(&format!(" {subject} "), " provider "), lines };
        let reported = reported.or_else(|| prose.failing_release(terraform.as_ref()));
        // Prose names Terraform's releases too, and those of engines.
        let may_be_the_subjects = |groups: &Captures<'_>| {
            let major = groups["number"].split('.').next().and_then(|major| major.parse::<u64>().ok()).unwrap_or(0);
            let is_terraforms = terraform.as_ref().is_some_and(|terraform| terraform.version.major == major);
            let is_near = match &reported {
                Some(reported) => {
                    major == reported.version.major || (major.abs_diff(reported.version.major) == 1 && !is_terraforms)
                }
                None => !is_terraforms,
            };
            is_near && prose.means(groups)
        };

        let mut others = BTreeMap::new();
        for name in providers.iter().filter(|name| **name != subject) {
            others.extend(reader.of_provider(name).map(|stated| (name.to_string(), stated)));
        }
        let works_on = prose.first(&WORKS_ON, may_be_the_subjects);
        let works_on = works_on.or_else(|| prose.first(&WORKS_AFTER, may_be_the_subjects));
        let is_another = |good: &Stated| reported.as_ref().is_none_or(|bad| bad.version != good.version);
        Self {
            works_on: works_on.filter(is_another),
            upgraded_from: in_section(lines, Section::Steps).filter(is_another),
            since: prose.first(&SINCE, may_be_the_subjects),
            fixed_in: prose.first(&FIXED_IN, may_be_the_subjects).filter(is_another),
            reported,
            others,
            terraform,
        }
    }

    /// Each with what the report says of it.
    pub fn of_subject(&self) -> impl Iterator<Item = (&Stated, &'static str)> {
        let named = [
            (&self.works_on, "works"),
            (&self.since, "brought the bug"),
            (&self.reported, "is the reporter's"),
            (&self.fixed_in, "has the fix"),
        ];
        named.into_iter().filter_map(|(stated, role)| Some((stated.as_ref()?, role)))
    }

    /// Then a run would say `correct` of a report that it never tried.
    pub(super) fn are_all_good(&self) -> bool {
        self.reported.is_none() && self.since.is_none() && self.of_subject().next().is_some()
    }

    /// The releases that the report says have the bug, if it says where that starts or ends.
    pub fn affected(&self) -> Option<String> {
        let first_bad = self.since.as_ref().or(self.reported.as_ref())?;
        let is_later = |stated: &&Stated| stated.version > first_bad.version;
        let good_ones = || self.fixed_in.iter().chain(&self.works_on);
        let has_start = self.since.is_some() || good_ones().any(|good| good.version < first_bad.version);
        let start = format!(">= {}", first_bad.version);
        match good_ones().find(is_later) {
            Some(fixed) if has_start => Some(format!("{start}, < {}", fixed.version)),
            Some(fixed) => Some(format!("< {}", fixed.version)),
            None if has_start => Some(start),
            None => None,
        }
    }
}

/// However it is worded there. Terraform's own releases start with 0 or 1.
fn in_section(lines: &[Line], section: Section) -> Option<Stated> {
    static ANY: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"(?:^|[^\d.~>])(?<bound>[~>]+=? ?)?{SHORT_NUMBER}")));
    let lines = Vec::from_iter(
        lines
            .iter()
            .filter(|line| line.section == section && (line.fence.is_none() || section == Section::Versions))
            .cloned(),
    );
    Reader::of(&lines).first(&ANY, |groups| groups.name("bound").is_none() && !groups["number"].starts_with(['0', '1']))
}

impl<'a> Reader<'a> {
    fn of(lines: &'a [Line]) -> Self {
        Self { text: lines.iter().map(|line| &line.text).join("\n"), lines }
    }

    fn of_provider(&self, provider: &str) -> Option<Stated> {
        let is_named = |groups: &Captures<'_>| {
            let name = groups["name"].to_lowercase();
            // The form asks for both in one field, and aws 1.x is too old to be meant.
            let is_terraforms = provider == "aws" && groups["number"].starts_with("1.");
            !is_terraforms && (name == provider || name.ends_with(&format!("-{provider}")))
        };
        OF_A_PROVIDER.iter().find_map(|pattern| self.first(pattern, is_named))
    }

    /// With nothing to compare it with, only a whole number is told from an engine's.
    fn failing_release(&self, terraform: Option<&Stated>) -> Option<Stated> {
        self.first(&FAILS_ON, |groups| {
            let Ok(version) = parse_version(&groups["number"]) else { return false };
            let is_terraforms = version.major == terraform.map_or(1, |terraform| terraform.version.major);
            !is_terraforms && self.means(groups)
        })
    }

    /// A match that has its own "not" needs no look for a denial.
    fn means(&self, groups: &Captures<'_>) -> bool {
        groups.name("negative").is_some() || !self.denies(groups.get_match().range())
    }

    /// Whether the clause around a match, or a "but" after it, says that it is not so.
    fn denies(&self, found: Range<usize>) -> bool {
        static END_OF_CLAUSE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[,;\n]|\. | and | but "));
        static DENIAL: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?i)\b(?:not|never|no longer|stop\w*|hoped?|should)\b|n't"));
        static OBJECTION: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^,? but [^\d\n]*(?:not|n't|still)[^\d\n]*(?:\n|$|\. )"));
        let line_start = self.text[..found.start].rfind('\n').map_or(0, |end| end + 1);
        let before = END_OF_CLAUSE.split(&self.text[line_start..found.start]).last().unwrap_or_default();
        let rest = &self.text[found.end..];
        let after = END_OF_CLAUSE.split(rest).next().unwrap_or_default();
        DENIAL.is_match(before) || DENIAL.is_match(after) || OBJECTION.is_match(rest)
    }

    fn first(&self, pattern: &Regex, is_wanted: impl Fn(&Captures<'_>) -> bool) -> Option<Stated> {
        let number = pattern.captures_iter(&self.text).find(is_wanted)?.name("number")?;
        let whole = parse_version(number.as_str()).or_else(|_| parse_version(&format!("{}.0", number.as_str())));
        let place = self.text[..number.start()].matches('\n').count();
        Some(Stated { version: whole.ok()?, line: self.lines.get(place)?.number })
    }
}
