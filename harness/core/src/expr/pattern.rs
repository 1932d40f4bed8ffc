//! Regular expressions, as Terraform reads them.

use std::sync::LazyLock;

use regex::{Captures, Regex, RegexBuilder};

/// In bytes, compiled.
const SMALL: usize = 32_000;
const LIMIT: usize = 2_000_000;

/// Go's `\w`, `\d`, `\s` and `\b` know only ASCII. Rust's know Unicode, and compile to a thousand times the size.
fn with_ascii_classes(pattern: &str) -> String {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?s)\\.").expect("the pattern is valid"));
    let translate = |escape: &Captures<'_>| {
        match &escape[0] {
            r"\w" => "[[:word:]]",
            r"\W" => "[[:^word:]]",
            r"\d" => "[0-9]",
            r"\D" => "[^0-9]",
            r"\s" => r"[\t\n\f\r ]",
            r"\S" => r"[^\t\n\f\r ]",
            r"\b" => r"(?-u:\b)",
            r"\B" => r"(?-u:\B)",
            other => other,
        }
        .to_owned()
    };
    ESCAPE.replace_all(pattern, translate).into_owned()
}

fn within(pattern: &str, bytes: usize) -> Result<Regex, String> {
    RegexBuilder::new(&with_ascii_classes(pattern)).size_limit(bytes).build().map_err(|error| error.to_string())
}

pub fn compile(pattern: &str) -> Result<Regex, String> {
    within(pattern, LIMIT)
}

/// A short pattern need not be: `.{999}` is not.
pub fn is_small(pattern: &str) -> bool {
    within(pattern, SMALL).is_ok()
}
