//! Regular expressions, as Terraform reads them.

use std::sync::{Arc, LazyLock};

use regex::{Captures, Error, Regex, RegexBuilder};

use crate::source::Mistake;
use crate::value::Value;

/// In bytes, compiled. A short pattern need not be small: `.{999}` is not.
const SIZES: [usize; 3] = [32_000, 500_000, 10_000_000];

pub struct Pattern {
    pub regex: Regex,
    /// The least of `SIZES` that holds it.
    pub bytes: usize,
}

/// Go's `\w`, `\d`, `\s` and `\b` know only ASCII. Rust's know Unicode, and compile to a thousand times the size.
/// To Rust, `\<` and `\>` are the ends of a word.
fn with_go_escapes(pattern: &str) -> String {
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
            r"\<" => "<",
            r"\>" => ">",
            other => other,
        }
        .to_owned()
    };
    ESCAPE.replace_all(pattern, translate).into_owned()
}

fn within(pattern: &str, bytes: usize) -> Result<Option<Pattern>, Mistake> {
    match RegexBuilder::new(&with_go_escapes(pattern)).size_limit(bytes).build() {
        Ok(regex) => Ok(Some(Pattern { regex, bytes })),
        Err(Error::CompiledTooBig(_)) => Ok(None),
        Err(error) => Err(Mistake::new("the regular expression is not valid").help(error.to_string())),
    }
}

/// Quick, whatever its size.
pub fn check_syntax(pattern: &str) -> Result<(), Mistake> {
    within(pattern, 0).map(drop)
}

pub fn compile(pattern: &str) -> Result<Pattern, Mistake> {
    let compiled = SIZES.into_iter().find_map(|bytes| within(pattern, bytes).transpose());
    compiled.unwrap_or_else(|| {
        Err(Mistake::new("the regular expression is past the limit of 10 MB, compiled").help("use fewer repeats"))
    })
}

/// The argument that `function` reads as a pattern, if any.
pub fn among(function: &str, arguments: &[Value]) -> Option<Arc<str>> {
    match function {
        "regex" | "regexall" => arguments.first()?.as_text().ok(),
        "replace" => Some(arguments.get(1)?.as_text().ok()?.strip_prefix('/')?.strip_suffix('/')?.into()),
        _ => None,
    }
}
