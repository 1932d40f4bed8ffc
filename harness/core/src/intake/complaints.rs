//! What a report's own words say is wrong, where they leave little doubt.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::lines::{Line, Section};
use super::plans::speaks_of_every_plan;
use super::{Outline, words_in};
use crate::config::outline::Part;
use crate::regexes::pattern;

/// The line which says that a plan changes something when it should not.
pub fn never_settles(lines: &[Line]) -> Option<usize> {
    static NOTHING_EXPECTED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)^\W*(?:there should be |(?:\w+ ){0,2}plan (?:should show|shows) )?no (?:changes?|updates?|diffs?|drift)\b",
        )
    });
    static A_CHANGE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)diff|drift|chang|updat|modif|replac|re-?creat|destroy"));
    static A_FAILURE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)error|crash|panic"));
    let says_so = |line: &&Line| match line.section {
        Section::Expected => NOTHING_EXPECTED.is_match(&line.text),
        Section::Opening | Section::Actual => {
            speaks_of_every_plan(&line.text) && A_CHANGE.is_match(&line.text) && !A_FAILURE.is_match(&line.text)
        }
        _ => false,
    };
    let said = lines.iter().filter(|line| line.fence.is_none()).find(says_so)?;
    Some(said.number)
}

pub struct IgnoredArgument {
    pub line: usize,
    pub name: String,
    /// A call that has the argument has this text.
    pub value: String,
}

/// The one argument or block of that type which the title says is ignored.
pub fn ignored_argument(lines: &[Line], config: &Outline, type_name: &str) -> Option<IgnoredArgument> {
    static IGNORED: LazyLock<Regex> = LazyLock::new(|| {
        let verbs = "appl(?:y|ied|ying)|sen[dt]|sending|pass(?:ed|ing)?|us(?:e|ed|ing)|honou?r\\w*|respect\\w*";
        pattern(&format!(r"(?i)\bignor(?:es|ed|ing)\b|no effect|(?:not|n't|never) (?:being )?(?:{verbs})\b"))
    });
    // These need steps that a title does not give.
    static LATER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)\b(?:updat|chang|remov|modif|import|delet|destroy)"));
    let title = lines.first().filter(|title| IGNORED.is_match(&title.text) && !LATER.is_match(&title.text))?;
    let is_named = |part: &&Part| match part.keys()[..] {
        // A name with no underscore may be a mere word of the title.
        ["resource", own_type, _, .., name] => {
            own_type == type_name && name.contains('_') && words_in(&title.text).contains(&name)
        }
        _ => false,
    };
    let named = config.parts.iter().filter(is_named).exactly_one().ok()?;
    let mut inside = config.parts.iter().filter(|part| part.path.starts_with(&named.path));
    let value = inside.find_map(|part| telling_value(part, config))?;
    Some(IgnoredArgument { line: title.number, name: named.path.last()?.clone(), value: value.to_owned() })
}

/// A plain word that a provider would send as it is, and that nothing else in the config could make it send.
fn telling_value<'a>(part: &'a Part, config: &Outline) -> Option<&'a str> {
    static PLAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[A-Za-z][\w.:-]{3,}$"));
    static NOT_SENT_AS_WRITTEN: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"file|path|source|hash|user_data|content|prefix"));
    let value = part.text.as_deref().filter(|value| PLAIN.is_match(value) && !["true", "false"].contains(value))?;
    let has_it =
        |other: &&Part| other.text.as_ref().is_some_and(|text| text.to_lowercase().contains(&value.to_lowercase()));
    let is_alone = config.parts.iter().filter(has_it).count() == 1;
    if is_alone && !NOT_SENT_AS_WRITTEN.is_match(part.path.last()?) { Some(value) } else { None }
}
