//! Finds the values that a text gives to the names of credentials, whatever its language: a script, YAML, a
//! connection string, or code that was commented out. The time that it takes is linear in the text.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use regex::Regex;

use super::names::{KEYWORDS, is_harmless, names_a_credential};
use crate::regexes;

/// How far before a name its context is read, and how far after it the other half of a pair may stand.
const BEFORE: usize = 80;
const AFTER: usize = 400;

pub struct Assigned {
    /// Without its quotes.
    pub value: Range<usize>,
    pub is_quoted: bool,
}

/// A name, and how its value is joined to it.
struct Head<'a> {
    name: &'a str,
    /// Such as `=`, ` = ` or `: `.
    sign: &'a str,
    starts_line: bool,
    value_start: usize,
}

/// In the order of the text.
pub fn in_text(text: &str) -> Vec<Assigned> {
    static KEYWORD: LazyLock<AhoCorasick> = LazyLock::new(|| {
        AhoCorasick::builder().ascii_case_insensitive(true).build(KEYWORDS).expect("the keywords are few")
    });
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    let mut found = known_by_shape(text);
    let mut done = 0;
    for keyword in KEYWORD.find_iter(text) {
        if keyword.start() < done {
            continue;
        }
        let start = done + text[done..keyword.start()].trim_end_matches(is_in_name).len();
        let end = text.len() - text[keyword.end()..].trim_start_matches(is_in_name).len();
        done = end;
        if !names_a_credential(&text[start..end]) {
            continue;
        }
        let Some(head) = head(text, start..end) else { continue };
        let Some((assigned, is_literal)) = quoted(text, &head).or_else(|| bare(text, &head)) else { continue };
        done = assigned.value.end;
        let earlier = earlier_value(text, assigned.value.end);
        if is_literal {
            found.push(assigned);
        }
        found.extend(earlier);
    }
    found.retain(|assigned| !is_harmless(&text[assigned.value.clone()]));
    found.sort_by_key(|assigned| assigned.value.start);
    found
}

/// As in `password = "new" # was "old"`, after the value that ends at `end`.
fn earlier_value(text: &str, end: usize) -> Option<Assigned> {
    static REMARK: LazyLock<Regex> = LazyLock::new(|| {
        regexes::unicode(r#"^["']?,? *(?:#|//) *(?:[Ww]as|[Oo]ld|[Pp]reviously|[Ff]ormerly):? *["']([^"'\n]+)["']"#)
    });
    let value = REMARK.captures(&text[end..])?.get(1)?;
    Some(Assigned { value: end + value.start()..end + value.end(), is_quoted: true })
}

/// The password of a URL, a command or a comment's sentence, the credential of an `Authorization` header, and a
/// password's salted hash.
fn known_by_shape(text: &str) -> Vec<Assigned> {
    static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
        let url = r#"://[^ \n/:@"']*:([^ \n/@"'\\]+)@"#;
        let header = r#"[Aa]uthorization[\\"':= ]+(?:Bearer|Basic|token) ([A-Za-z0-9._~+/=-]{8,})"#;
        let hash = r"(\$(?:2[aby]|[156y]|argon2id?)\$[A-Za-z0-9./$=,+]{20,})";
        let command = r#"(?:mysql(?:dump|admin)?(?: [^ \n]+){0,8}? -p|curl(?: [^ \n]+){0,8}? (?:-u|--user) ["']?[A-Za-z0-9_.@-]+:)["']?([^ \n\r"'\\$][^ \n\r"'\\]*)"#;
        // Only a word with a digit, since "the password is required" is a sentence too.
        let sentence = r#"(?:#|//)(?: ?[A-Za-z]+){0,8}? ?[Pp]ass(?:word|phrase) (?:is|was):? ["'`]?([A-Za-z][^ \n\r"'`\\]*[0-9](?:[^ \n\r"'`\\]*[^ \n\r"'`\\.,])?)"#;
        regexes::unicode(&format!("{url}|{header}|{hash}|{command}|{sentence}"))
    });
    let values = SHAPE.captures_iter(text).filter_map(|groups| groups.iter().skip(1).flatten().next());
    values.map(|value| Assigned { value: value.range(), is_quoted: false }).collect()
}

fn head(text: &str, span: Range<usize>) -> Option<Head<'_>> {
    static SIGN: LazyLock<Regex> =
        LazyLock::new(|| regexes::unicode(r#"^(?:\\*["']\]?)?([ \t]*(?::=|=>|==?|:)[ \t]*)"#));
    let name = &text[span.clone()];
    let before = text_before(text, span.start);
    let after = &text[span.end..];
    let inline = |sign: &'static str| Head { name, sign, starts_line: false, value_start: span.end + sign.len() };

    if let Some(groups) = SIGN.captures(after) {
        let sign = groups.get(1)?.as_str();
        // As in an ARN, and in `a ? var.token : b`.
        let colon_assigns_nothing = before.ends_with(':') || before.trim_end_matches('"').ends_with("? ");
        if sign.trim() == "==" || (sign.trim() == ":" && colon_assigns_nothing) {
            return None;
        }
        return Some(Head { name, sign, starts_line: starts_line(before), value_start: span.end + groups[0].len() });
    }
    if name.starts_with("--") && after.starts_with(' ') && !after.starts_with(" -") {
        return Some(inline(" "));
    }
    if before.ends_with('<') && after.starts_with('>') {
        return Some(inline(">"));
    }
    head_of_pair(text, span)
}

fn text_before(text: &str, position: usize) -> &str {
    &text[text.floor_char_boundary(position.saturating_sub(BEFORE))..position]
}

/// Comment marks and a list's dash may come first.
fn starts_line(before: &str) -> bool {
    static START: LazyLock<Regex> =
        LazyLock::new(|| regexes::unicode(r"(?:^|\n|\\n)[ \t#/*-]*(?:export |set |ENV |ARG )?$"));
    START.is_match(before)
}

/// For `name = "DB_PASSWORD"` and then `value = …`, and for `variable "password" {` and then `default = …`.
fn head_of_pair(text: &str, span: Range<usize>) -> Option<Head<'_>> {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        regexes::unicode(
            r#"(?:(?:[Nn]ame|[Kk]ey)\\*["']?[ \t]*[=:][ \t]*\\*["']?[A-Za-z0-9_./:-]*|(?:variable|output) +")$"#,
        )
    });
    // Without its group, a match is where this pair ends or the next one starts.
    static NEXT: LazyLock<Regex> = LazyLock::new(|| {
        regexes::unicode(r#"(?:[Vv]alue|default)\\*["']?([ \t]*[=:][ \t]*)|\}|(?:[Nn]ame|[Kk]ey)\\*["']?[ \t]*[=:]"#)
    });
    if !LABEL.is_match(text_before(text, span.start)) {
        return None;
    }
    let groups = NEXT.captures(&text[span.end..text.floor_char_boundary(span.end + AFTER)])?;
    let sign = groups.get(1)?;
    let starts_line = starts_line(text_before(text, span.end + groups.get(0)?.start()));
    Some(Head { name: "value", sign: sign.as_str(), starts_line, value_start: span.end + sign.end() })
}

/// The value, if it is in quotes, and whether it is a literal.
fn quoted(text: &str, head: &Head<'_>) -> Option<(Assigned, bool)> {
    static OPENING: LazyLock<Regex> =
        LazyLock::new(|| regexes::unicode(r#"^(?:\[|(?:sensitive|base64encode|trimspace)\()?(\\{0,15}["'])"#));
    let groups = OPENING.captures(&text[head.value_start..])?;
    let quote = groups.get(1)?.as_str();
    let start = head.value_start + groups[0].len();
    let value = &text[start..start + length_until(quote, &text[start..])?];

    // In `"password=" + word + "&"`, the first quote closes a string.
    let line = text_before(text, head.value_start).rsplit('\n').next().unwrap_or_default();
    let is_in_a_string = line.matches(quote).count() % 2 == 1;
    if is_in_a_string && value.starts_with([' ', ',', ';', '+', ')', ']', '}']) {
        return None;
    }
    let is_template = (value.contains("${") || value.contains("$(") || value.contains("{{")) && quote != "'";
    Some((Assigned { value: start..start + value.len(), is_quoted: true }, !is_template))
}

/// How much of `rest` comes before the closing `quote`, which must be on the same line.
fn length_until(quote: &str, rest: &str) -> Option<usize> {
    let escapes = quote.len() - 1;
    let mut backslashes = 0;
    for (position, c) in rest.char_indices() {
        // Each level of quoting doubles the backslashes of the value, and adds its own before a quote.
        let is_closing = quote.ends_with(c) && (quote == "'" || backslashes % (2 * escapes + 2) == escapes);
        if is_closing {
            return Some(position - escapes);
        }
        if c == '\n' || (quote.ends_with(c) && backslashes < escapes) {
            return None;
        }
        backslashes = if c == '\\' { backslashes + 1 } else { 0 };
    }
    None
}

/// The value that stands without quotes, and whether it is a literal.
fn bare(text: &str, head: &Head<'_>) -> Option<(Assigned, bool)> {
    let rest = &text[head.value_start..];
    if head.sign == ":" || head.sign.contains("=>") {
        return None;
    }
    let enders = if head.starts_line { "\"'`\\" } else { "\"'`\\&;,<)]}" };
    let length = rest.find(|c: char| c.is_whitespace() || c == super::END || enders.contains(c)).unwrap_or(rest.len());
    let word = rest[..length].trim_end_matches([',', ';']);
    let mut value = word;

    let has_more_words = rest[length..].strip_prefix(' ').is_some_and(|next| next.starts_with(char::is_alphanumeric));
    let mut is_literal = !is_expression(word, head) && !is_harmless(word);
    if is_literal && has_more_words && head.starts_line && head.sign.contains(':') {
        let line = rest.split(['\n', '\r', '\\', '"', '#', super::END]).next().unwrap_or_default();
        value = line.get(..line.trim_end().len().max(word.len())).unwrap_or(word);
    } else if has_more_words && head.sign != "=" && word.chars().all(|c| c.is_ascii_lowercase()) {
        // A sentence, such as "an invalid token: it has expired".
        is_literal = false;
    }
    Some((Assigned { value: head.value_start..head.value_start + value.len(), is_quoted: false }, is_literal))
}

fn is_expression(word: &str, head: &Head<'_>) -> bool {
    static CALL: LazyLock<Regex> = LazyLock::new(|| regexes::unicode(r"^[a-z_][A-Za-z0-9_.:-]*[(\[]"));
    static DOTTED: LazyLock<Regex> =
        LazyLock::new(|| regexes::unicode(r"^[A-Za-z_][A-Za-z0-9_-]*(?:\.[A-Za-z_*][A-Za-z0-9_-]*)+(?:$|[(\[)}\].])"));
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
        regexes::unicode(r"^(?:var|local|module|data|each|self|this|process|os|args|config|event|[a-z]+_[a-z0-9_]+)\.")
    });
    if word.starts_with(['$', '{', '[', '(', '<', '|', '>']) || word.contains("${") || word.contains("$(") {
        return true;
    }
    // `NAME=value` is a shell's or an environment file's, where only a `$` refers to anything.
    if head.sign == "=" && !head.name.contains(char::is_lowercase) {
        return REFERENCE.is_match(word);
    }
    let is_tag = ["!Ref", "!Sub", "!GetAtt", "!ImportValue", "!Join", "!If"].contains(&word);
    let is_code = head.sign.ends_with("= ") && DOTTED.is_match(word.trim_start_matches('!'));
    is_tag || is_code || CALL.is_match(word) || REFERENCE.is_match(word)
}
