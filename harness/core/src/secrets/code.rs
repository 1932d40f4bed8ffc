//! Scrubs HCL and JSON files, whose names and labels must stay even where they read like a secret.

use std::ops::Range;
use std::sync::Arc;

use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::BlockLabel;
use hcl_edit::visit::{self, Visit};
use hcl_edit::{Decorated, Ident, Span};
use serde_json::Value as Json;

use super::Scrubber;
use crate::expr;
use crate::hcl;
use crate::source::Source;
use crate::value::Value;

impl Scrubber {
    pub fn code(&self, source: &Arc<Source>) -> String {
        if let Ok(json) = serde_json::from_str::<Json>(&source.text) {
            let scrubbed = self.json_code(&json);
            return if scrubbed == json { source.text.clone() } else { format!("{scrubbed:#}\n") };
        }
        // First, while names and values are still side by side. A word without quotes may be a reference.
        let source = &Source::new(&source.path, self.under_names(source.text.clone(), |assigned| assigned.is_quoted));
        let Ok(body) = source.parse_hcl() else { return self.text(&source.text) };
        let mut finder = Finder { scrubber: self, source, settled: Vec::new() };
        finder.visit_body(&body);
        finder.settled.sort_by_key(|(span, _)| span.start);
        let mut text = String::new();
        let mut done = 0;
        for (span, replacement) in finder.settled {
            if let Some(between) = source.text.get(done..span.start) {
                text += &self.text(between);
                text += replacement.as_deref().unwrap_or(&source.text[span.clone()]);
                done = span.end;
            }
        }
        text + &self.text(&source.text[done..])
    }

    fn json_code(&self, json: &Json) -> Json {
        match json {
            Json::Array(items) => items.iter().map(|item| self.json_code(item)).collect(),
            Json::Object(fields) => fields.iter().map(|(key, value)| (key.clone(), self.json_code(value))).collect(),
            other => self.json(other),
        }
    }
}

struct Finder<'a> {
    scrubber: &'a Scrubber,
    source: &'a Arc<Source>,
    /// The spans that are replaced whole or, with `None`, kept as they are.
    settled: Vec<(Range<usize>, Option<String>)>,
}

impl Finder<'_> {
    /// The span of a node inside an indented heredoc is not always its place in the file.
    fn keep(&mut self, node: &impl Span, name: &str) {
        if let Some(span) = node.span()
            && let Some(text) = self.source.text.get(span.clone())
            && text.trim_matches('"') == name
        {
            self.settled.push((span, None));
        }
    }

    /// The new value of a constant string that is, or holds, a secret.
    fn scrubbed(&self, node: &Expression) -> Option<String> {
        let may_be_text = matches!(
            node,
            Expression::String(_)
                | Expression::HeredocTemplate(_)
                | Expression::StringTemplate(_)
                | Expression::FuncCall(_)
        );
        if !may_be_text {
            return None;
        }
        let Value::String(text) = expr::constant(self.source, node)? else { return None };
        if !node.is_str() {
            return self.scrubber.stand_in(&text).map(str::to_owned);
        }
        let scrubbed = self.scrubber.value(&text);
        if scrubbed == *text { None } else { Some(scrubbed) }
    }
}

impl Visit for Finder<'_> {
    hcl::visit_template_collections!();

    fn visit_ident(&mut self, node: &Decorated<Ident>) {
        self.keep(node, node.as_str());
    }

    fn visit_block_label(&mut self, node: &BlockLabel) {
        self.keep(node, node.as_str());
    }

    fn visit_object_key(&mut self, node: &ObjectKey) {
        match node {
            ObjectKey::Expression(Expression::String(key)) if !super::is_long(key) => self.keep(key, key),
            _ => visit::visit_object_key(self, node),
        }
    }

    /// By value, because escapes, indented heredocs and functions all hide a secret from a search of the text.
    fn visit_expr(&mut self, node: &Expression) {
        match self.scrubbed(node).zip(node.span()) {
            Some((scrubbed, span)) => self.settled.push((span, Some(hcl::string(&scrubbed)))),
            None => visit::visit_expr(self, node),
        }
    }
}
