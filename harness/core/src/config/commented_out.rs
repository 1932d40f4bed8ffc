//! Finds the variables and heredocs of a file, even those that were commented out. A secret in one spans lines,
//! so a search for `name = value` misses it.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::regexes;

const MOST_LINES: usize = 200;

static START: LazyLock<Regex> = LazyLock::new(|| {
    regexes::unicode(r#"^(?<margin>[ \t#/*]*)(?:variable +"[^"]+" *\{|[A-Za-z0-9_-]+ *= *<<-?(?<tag>[A-Za-z0-9_]+))"#)
});

/// The code of each, without comment marks.
pub fn variables_and_heredocs(text: &str) -> Vec<String> {
    let lines = Vec::from_iter(text.lines());
    let mut pieces = Vec::new();
    for (place, line) in lines.iter().enumerate() {
        let Some(start) = START.captures(line) else { continue };
        let margin = &start["margin"];
        let mark = margin.trim_end();
        let is_last = |line: &&str| match start.name("tag") {
            Some(tag) => line.trim_start_matches(mark).trim() == tag.as_str(),
            None => line.strip_prefix(margin).is_some_and(|code| code.starts_with('}')),
        };
        let Some(last) = lines[place..].iter().take(MOST_LINES).position(is_last) else { continue };
        let mut code = lines[place..=place + last].iter().map(|line| line.strip_prefix(mark).unwrap_or(line));
        pieces.push(code.join("\n") + "\n");
    }
    pieces
}
