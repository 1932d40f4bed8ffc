//! The error or panic that a report quotes, as words that another run would print too.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};

use super::lines::{self, Line, Section};
use super::words_in;
use super::workarounds::{self, Workaround};
use crate::regexes::pattern;
use crate::signature::{BROKEN_CONTRACT, Signature};

/// Terraform wraps a detail near 78 columns, so a shorter line ended by itself.
const WRAPPED: usize = 55;

static BOX: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:[^│]{0,40}│|\s*\|) ?"));
static START: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^[\s`*"╷]*(?:Error:[ :]+(\S.*)|(Provider produced in.*))"#));
/// How the provider and AWS start their errors, which people quote without Terraform's "Error:".
static UNLABELLED_START: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^[\s`]*(?:[A-Z]\w+Exception: |operation error |(?:creating|reading|updating|deleting|waiting for) [A-Z][\w ]+ \()",
    )
});
static ANNOUNCEMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(?:error|fails|failed)\b"));
static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b(?:must|invalid|not|cannot|unable|expected|unexpected|error|fail\w*|only)\b|Exception")
});
static PANIC: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[\s`])panic: \S"));
/// Where in the config, which is another place in the draft.
static PLACE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s*(?:with \S.*,\s*$|on \S+ line \d+|\d+: |[├│]|\(and \d+ more)"));
static NONE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^(?:none|nothing|no error|n/a|there is no)\b"));
static CRASH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:Plugin did not respond|Request cancelled|The terraform-provider-\S+ plugin crashed)")
});
static NEW_SENTENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"([a-z]\.) ([A-Z])"));
/// What the reporter blanked out, and names with hyphens or dots.
static PERSONAL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"<[^<>\n]*>|\S*(?:[xX*]{3,}|(?i:redacted)|\.\.\.|…)\S*|\w+(?:[-.]\w+)+|'[^'\s]+'"));

/// AWS's code and message, as the first SDK or the second prints them.
pub fn code_in(error: &str) -> Option<(String, String)> {
    static TRANSPORT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?s).*(?:StatusCode: \d+|RequestID: [^,]*|HostID: [^,]*),"));
    static CODE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?:^\s*|: |api error )([A-Z][A-Za-z]+(?:[A-Z][a-z]\w*|\.[A-Z]\w+)+|Throttling|Forbidden):(?: (.*))?")
    });
    let after_transport = TRANSPORT.replace(error, "");
    let groups = CODE.captures(&after_transport)?;
    let message = groups.get(2).map_or("", |message| message.as_str()).split("status code: ").next()?;
    Some((groups[1].to_owned(), message.trim().to_owned()))
}

#[derive(Debug)]
pub struct QuotedError {
    pub line: usize,
    /// Unwrapped, as a run's `error` has it.
    pub text: String,
}

/// In the order of the report, with a panic first. What the report says should happen is no symptom.
pub fn find(lines: &[Line]) -> Vec<QuotedError> {
    const MOST: usize = 20;
    let mut errors = Vec::new();
    let mut unlabelled = None;
    let mut is_announced = false;
    let mut is_about_a_workaround = false;
    for lines in lines::passages(lines) {
        if is_about_a_workaround && lines[0].fence.is_some() {
            continue;
        }
        if is_announced && is_bare_error(lines) {
            unlabelled.get_or_insert_with(|| QuotedError { line: lines[0].number, text: diagnostic(lines) });
        }
        let last_words = lines.iter().rfind(|line| !line.text.trim().is_empty());
        let last_words = last_words.filter(|line| line.fence.is_none()).map_or("", |line| &line.text);
        is_announced = ANNOUNCEMENT.is_match(last_words);
        is_about_a_workaround = workarounds::told_by(last_words) == Workaround::Yes;
        if [Section::Expected, Section::Workaround].contains(&lines[0].section) {
            continue;
        }
        for (place, line) in lines.iter().enumerate() {
            if errors.len() >= MOST {
                break;
            }
            if PANIC.is_match(&line.text) && line.number > 1 {
                let mut stack =
                    lines[place..].iter().take(100).map(|line| BOX.replace(&line.text, "").trim().to_owned());
                errors.push(QuotedError { line: line.number, text: stack.join("\n") });
            } else if START.is_match(&BOX.replace(&line.text, "")) && (line.number > 1 || line.fence.is_some()) {
                errors.push(QuotedError { line: line.number, text: diagnostic(&lines[place..]) });
            } else if line.section == Section::Actual && UNLABELLED_START.is_match(&BOX.replace(&line.text, "")) {
                unlabelled.get_or_insert_with(|| QuotedError { line: line.number, text: diagnostic(&lines[place..]) });
            }
        }
    }
    errors.sort_by_key(|error| !error.is_panic());
    if errors.is_empty() { unlabelled.into_iter().collect() } else { errors }
}

/// The first warning of what went wrong, if the report's own words are about a warning. Any output may have one.
pub fn warning(lines: &[Line]) -> Option<QuotedError> {
    const LABEL: &str = "Warning: ";
    let is_label = |line: &Line| BOX.replace(&line.text, "").trim_start().starts_with(LABEL);
    let speaks_of_it = |line: &Line| {
        line.fence.is_none()
            && !BOX.is_match(&line.text)
            && !is_label(line)
            && line.text.to_lowercase().contains("warning")
    };
    if !lines.iter().any(speaks_of_it) {
        return None;
    }
    for lines in lines::passages(lines) {
        if ![Section::Opening, Section::Actual].contains(&lines[0].section) {
            continue;
        }
        if let Some(place) = lines.iter().position(is_label) {
            let mut as_error = lines[place..].to_vec();
            as_error[0].text = as_error[0].text.replacen(LABEL, "Error: ", 1);
            return Some(QuotedError { line: as_error[0].number, text: diagnostic(&as_error) });
        }
    }
    None
}

/// A few lines of words, where the form asks what happened. People often leave off the "Error:".
fn is_bare_error(lines: &[Line]) -> bool {
    let is_code = |line: &Line| line.text.contains(" = ") || line.text.trim_start().starts_with(['#', '$', '{', '[']);
    let is_short_quote = lines[0].fence.is_some() && lines.len() <= 6;
    let is_complaint = lines[0].text.split_whitespace().count() >= 4 && COMPLAINT.is_match(&lines[0].text);
    lines[0].section == Section::Actual && is_short_quote && is_complaint && !lines.iter().any(is_code)
}

/// The summary and the detail of the error that starts these lines.
fn diagnostic(lines: &[Line]) -> String {
    let is_boxed = BOX.is_match(&lines[0].text);
    let mut paragraphs = vec![String::new()];
    let mut last_width = 0;
    let mut has_place = false;
    for (place, line) in lines.iter().take(40).enumerate() {
        let text = BOX.replace(&line.text, "");
        let text = text.trim_end().trim_end_matches('`');
        let is_over = text.contains('╵') || text.starts_with("Warning: ") || (place > 0 && START.is_match(text));
        let is_outside_box = !BOX.is_match(&line.text);
        if is_over || (is_outside_box && text.is_empty() && (is_boxed || line.fence.is_none())) {
            break;
        }
        let last = paragraphs.len() - 1;
        if text.is_empty() || PLACE.is_match(text) {
            has_place |= !text.is_empty();
            paragraphs.push(String::new());
        } else if paragraphs[last].is_empty() {
            paragraphs[last] = START.replace(text.trim(), "$1$2").into_owned();
        } else if last_width >= WRAPPED && !text.starts_with(['\t', '*']) {
            paragraphs[last] += &format!(" {}", text.trim());
        } else {
            paragraphs[last] += &format!("\n{}", text.trim());
        }
        last_width = text.len();
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());

    let whole = format!("{}: {}", paragraphs[..paragraphs.len().min(1)].concat(), paragraphs.iter().skip(1).join("\n"));
    if BROKEN_CONTRACT.is_match(&whole) {
        return whole;
    }
    // Without a box, what follows may be any other output.
    let has_detail = has_place || paragraphs.first().is_some_and(|summary| !summary.contains(':'));
    match &paragraphs[..] {
        [_, _, ..] if is_boxed => whole,
        [summary, detail, ..] if has_detail => format!("{summary}: {detail}"),
        _ => paragraphs.into_iter().next().unwrap_or_default(),
    }
}

impl QuotedError {
    fn is_panic(&self) -> bool {
        PANIC.is_match(self.text.lines().next().unwrap_or_default())
    }

    /// Pieces that the error's text must hold. None if the quote says too little.
    pub fn pieces(&self, config: &str) -> Vec<String> {
        if NONE.is_match(&self.text) {
            return Vec::new();
        }
        if CRASH.is_match(&self.text) {
            return vec!["panic:".to_owned()];
        }
        if self.text.starts_with("Provider produced") {
            // A short quote may have the path alone.
            let text = self.text.replacen("apply: .", "apply\n.", 1).replacen("\n.", "\nnew value: .", 1);
            return Signature::of(&format!("{text}\nThis is a bug in the provider"), &[]).pieces;
        }
        if self.is_panic() {
            let mut pieces = Signature::of(&self.text, &[]).pieces;
            let reason = self.text.lines().next().and_then(|first| first.split_once("panic: ")).unwrap_or_default().1;
            if pieces.len() == 1 {
                pieces.extend(Signature::of(reason, &[]).pieces.into_iter().take(1));
            }
            return pieces;
        }

        let unless_shared =
            |groups: &Captures<'_>| if config.contains(&groups[0]) { groups[0].to_owned() } else { "()".to_owned() };
        let text = PERSONAL.replace_all(&self.text, unless_shared);
        // No piece spans two sentences, since the reporter may have left out one between them.
        let mut pieces = Signature::of(&NEW_SENTENCE.replace_all(&text, "$1\n$2"), &[]).pieces;
        pieces.retain(|piece| !piece.chars().all(|c| c.is_ascii_lowercase()));
        let code = code_in(&self.text).map(|(code, _)| code);
        // The SDK quotes a path as `[]string{"a", "0", "b"}`.
        let is_argument = |word: &&str| {
            let is_in_config = self.text.contains(&format!("\"{word}\"")) && config.contains(&format!(" {word} "));
            is_in_config || self.text.contains(&format!("\"{word}\"}}"))
        };
        let argument = words_in(&self.text).filter(is_argument).last().map(str::to_owned);
        for further in code.into_iter().chain(argument) {
            if !pieces.iter().any(|piece| piece.contains(&further)) {
                pieces.push(further);
            }
        }
        const TELLING: usize = 12;
        if pieces.concat().len() < TELLING { Vec::new() } else { pieces }
    }
}
