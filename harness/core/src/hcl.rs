//! Small pieces of HCL. In those that are written, `${` and `%{` stay text.

use std::str::FromStr;
use std::sync::{LazyLock, mpsc};
use std::thread;
use std::time::Duration;

use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::{Ident, parser};
use itertools::Itertools;
use regex::Regex;

use crate::regexes::pattern;
use crate::value::Value;

/// For an `impl Visit`. hcl-edit's own method passes over the collection of a `%{ for }`.
macro_rules! visit_template_collections {
    () => {
        fn visit_for_template_expr(&mut self, node: &hcl_edit::template::ForTemplateExpr) {
            self.visit_expr(&node.collection_expr);
            hcl_edit::visit::visit_for_template_expr(self, node);
        }
    };
}
pub(crate) use visit_template_collections;

/// `None` if the parser is past its time limit, and is left behind. hcl-edit tries a broken operand twice at each
/// level, so `a/a/(` forty times over would take days.
pub fn parse_in_time<T: FromStr<Err = parser::Error> + Send + 'static>(text: &str) -> Option<Result<T, parser::Error>> {
    const HARMLESS_BRACKETS: usize = 8;
    const STACK_BYTES: usize = 8 << 20;
    if text.matches(['(', '[', '{']).count() <= HARMLESS_BRACKETS {
        return Some(text.parse());
    }

    let time_limit = Duration::from_secs(5 + text.len() as u64 / 20_000);
    let owned = text.to_owned();
    let (sender, receiver) = mpsc::channel();
    match thread::Builder::new().stack_size(STACK_BYTES).spawn(move || sender.send(owned.parse())) {
        Ok(_) => receiver.recv_timeout(time_limit).ok(),
        Err(_) => Some(text.parse()),
    }
}

/// For a caller that needs no reason.
pub fn parse<T: FromStr<Err = parser::Error> + Send + 'static>(text: &str) -> Option<T> {
    parse_in_time(text)?.ok()
}

/// The name that a key spells, or else its source text.
pub fn name_of(key: &ObjectKey) -> String {
    match key {
        ObjectKey::Ident(name) => name.as_str().to_owned(),
        ObjectKey::Expression(Expression::String(text)) => text.value().clone(),
        ObjectKey::Expression(other) => other.to_string().trim().to_owned(),
    }
}

pub fn string(text: &str) -> String {
    // hcl-edit misses a marker that closely follows another `$` or `%`, so it is shown none.
    let quoted = text.split('{').map(|piece| Expression::from(piece).to_string()).collect::<Vec<_>>();
    let inside = quoted.iter().map(|piece| &piece[1..piece.len() - 1]).join("{");
    format!("\"{}\"", escape_markers(&inside))
}

pub fn escape_markers(text: &str) -> String {
    text.replace("${", "$${").replace("%{", "%%{")
}

/// One line.
pub fn literal(value: &Value) -> String {
    match value {
        Value::String(text) => string(text),
        Value::Deferred(_) => literal(&value.loaded()),
        Value::List(items) => format!("[{}]", items.iter().map(literal).join(", ")),
        Value::Object(fields) if !fields.is_empty() => {
            let entries: Vec<_> =
                fields.iter().map(|(name, value)| format!("{} = {}", key(name), literal(value))).collect();
            format!("{{ {} }}", entries.join(", "))
        }
        _ => value.to_json().to_string(),
    }
}

/// An object's key, quoted unless it is safe bare.
pub fn key(name: &str) -> String {
    let is_bare = Ident::try_new(name).is_ok() && !["for", "null", "true", "false"].contains(&name);
    if is_bare { name.to_owned() } else { string(name) }
}

/// `name = value` lines with their signs aligned, as `terraform fmt` would have them.
pub fn arguments(indent: &str, arguments: &[(impl AsRef<str>, String)]) -> String {
    let width = arguments.iter().map(|(name, _)| name.as_ref().chars().count()).max().unwrap_or(0);
    arguments.iter().map(|(name, value)| format!("{indent}{:width$} = {value}\n", name.as_ref())).collect()
}

/// With no two empty lines in a row, and none just inside a block's braces. Heredocs stay as they are.
pub fn without_runs_of_empty_lines(text: &str) -> String {
    static HEREDOC: LazyLock<Regex> = LazyLock::new(|| pattern(r"<<-?([\w-]+)$"));
    let mut kept: Vec<&str> = Vec::new();
    let mut heredoc_ends = Vec::new();
    for line in text.lines() {
        let code = line.trim();
        let previous = kept.last().map_or("", |previous| previous.trim());
        if heredoc_ends.last() == Some(&code) {
            heredoc_ends.pop();
        } else if heredoc_ends.is_empty() {
            if code.is_empty() && (previous.is_empty() || previous.ends_with('{')) {
                continue;
            }
            if code.starts_with('}') && previous.is_empty() {
                kept.pop();
            }
            heredoc_ends.extend(HEREDOC.captures(code).map(|groups| groups.extract::<1>().1[0]));
        }
        kept.push(line);
    }
    format!("{}\n", kept.join("\n").trim_end())
}

#[cfg(test)]
mod tests {
    #[test]
    fn runs_of_empty_lines_go_outside_heredocs() {
        let text = "\na {\n\n  b = <<-X\n  {\n\n\n  }\n  X\n\n\n  c = 1\n\n}\n\n\n\nd {}\n\n";
        let tidy = "a {\n  b = <<-X\n  {\n\n\n  }\n  X\n\n  c = 1\n}\n\nd {}\n";
        assert_eq!(super::without_runs_of_empty_lines(text), tidy);
    }
}
