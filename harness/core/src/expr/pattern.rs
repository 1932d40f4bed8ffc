//! Regular expressions, as Terraform reads them.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use regex::{Captures, Error, Match, Regex, RegexBuilder};

use crate::source::Mistake;
use crate::value::Value;

/// In bytes, compiled. A short pattern need not be small: `.{999}` is not.
const SIZES: [usize; 3] = [32_000, 500_000, 10_000_000];

pub struct Pattern {
    pub regex: Regex,
    /// The least of `SIZES` that holds it.
    pub bytes: usize,
}

/// Rust reads `[`, `&&`, `--` and `~~` inside a class as operators on sets. To Go they are characters.
fn in_rusts_dialect(pattern: &str) -> String {
    const NAMED: &str = r"\[:\^?\w+:\]|\\[wWdDsS]|\\[pP](?:\{.*?\}|.)";
    const CHARACTER: &str = r"\\x\{.*?\}|\\x..|\\.|[^\\]";
    let built = |pattern: String| Regex::new(&pattern).expect("the pattern is valid");
    static GRAMMAR: OnceLock<[Regex; 2]> = OnceLock::new();
    let [escape_or_class, item] = GRAMMAR.get_or_init(|| {
        [
            format!(r"(?s)\\.|\[(\^?)(\]?(?:{NAMED}|\\.|[^\]\\])*)\]"),
            format!("(?s){NAMED}|({CHARACTER})(?:-({CHARACTER}))?"),
        ]
        .map(built)
    });
    let character = |found: Match<'_>| match found.as_str() {
        escaped if escaped.starts_with('\\') => escape(escaped).to_owned(),
        plain => regex::escape(plain),
    };
    let translate_item = |item: &Captures<'_>| match item.get(1) {
        Some(_) => item.iter().skip(1).flatten().map(character).join("-"),
        None => escape(&item[0]).to_owned(),
    };
    let translate = |found: &Captures<'_>| match (found.get(2), &found[0]) {
        (Some(items), _) => format!("[{}{}]", &found[1], item.replace_all(items.as_str(), translate_item)),
        (None, boundary @ (r"\b" | r"\B")) => format!("(?-u:{boundary})"),
        (None, escaped) => escape(escaped).to_owned(),
    };
    escape_or_class.replace_all(pattern, translate).into_owned()
}

/// Go's classes know only ASCII. Rust's know Unicode, and compile to a thousand times the size.
/// To Rust, `\<` and `\>` are the ends of a word.
fn escape(gos: &str) -> &str {
    match gos {
        r"\w" => "[[:word:]]",
        r"\W" => "[[:^word:]]",
        r"\d" => "[0-9]",
        r"\D" => "[^0-9]",
        r"\s" => r"[\t\n\f\r ]",
        r"\S" => r"[^\t\n\f\r ]",
        r"\<" => "<",
        r"\>" => ">",
        other => other,
    }
}

fn within(translated: &str, bytes: usize) -> Result<Option<Pattern>, Mistake> {
    match RegexBuilder::new(translated).size_limit(bytes).build() {
        Ok(regex) => Ok(Some(Pattern { regex, bytes })),
        Err(Error::CompiledTooBig(_)) => Ok(None),
        Err(error) => Err(Mistake::new("the regular expression is not valid").help(error.to_string())),
    }
}

/// Quick, whatever its size.
pub fn check_syntax(pattern: &str) -> Result<(), Mistake> {
    within(&in_rusts_dialect(pattern), 0).map(drop)
}

pub fn compile(pattern: &str) -> Result<Pattern, Mistake> {
    let translated = in_rusts_dialect(pattern);
    let compiled = SIZES.into_iter().find_map(|bytes| within(&translated, bytes).transpose());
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
