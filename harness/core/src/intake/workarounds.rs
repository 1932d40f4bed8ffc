//! Whether the words above a piece of code, or of output, present it as a way around the bug.

use std::sync::LazyLock;

use regex::Regex;

use crate::regexes::pattern;

static REMEDY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)work(?:ed|ing|s)?[ -]?around|until then|in the meantime|g[eo]t(?:ting)? around|to (?:avoid|fix) (?:it|this|the)|\b(?:fix|solve|resolve)[sd] (?:it|this|the)",
    )
});
/// This may as well be about the code before.
static PRAISE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:is|was|are) (?:fine|ok)\b|\bworking (?:config|example|version)|\b(?:this|that|which|following|it) (?:one )?(?:does work|works)|works (?:fine|if|when|as expected)",
    )
});
static NEXT_STEP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(?:[.!,;]\s*|\band |\bbut )(?:then|now|next|after that|afterwards)\b|\buntil (?:I|we|you)\b")
});
static FURTHER_THOUGHT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)[.!]\s+\w|\b(?:but|however)\b"));

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Workaround {
    Yes,
    No,
    /// Something is said to work, and the words go on.
    Perhaps,
}

pub fn told_by(words: &str) -> Workaround {
    if REMEDY.is_match(words) {
        return Workaround::Yes;
    }
    let Some(praise) = PRAISE.find_iter(words).last() else { return Workaround::No };
    let rest = &words[praise.end()..];
    if NEXT_STEP.is_match(rest) {
        return Workaround::No;
    }
    if FURTHER_THOUGHT.is_match(rest) { Workaround::Perhaps } else { Workaround::Yes }
}
