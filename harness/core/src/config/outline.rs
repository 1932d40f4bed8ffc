//! Any HCL or JSON file as a flat list of parts that can be looked at, and left out.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use hcl_edit::expr::{Object, Traversal};
use hcl_edit::structure::Body;
use hcl_edit::template::Template;
use hcl_edit::visit::{self, Visit};
use hcl_edit::visit_mut::{self, VisitMut};
use hcl_edit::{Decorate, Span};

use super::is_code;
use super::syntax::{Content, Node, is_json};
use crate::hcl;
use crate::path::Segment;
use crate::source::{Mistake, Source};
use crate::value::Value;

/// A block, an argument, or an entry of an object.
#[derive(Debug)]
pub struct Part {
    /// Its offset in the file, which identifies it.
    pub start: usize,
    pub value: Range<usize>,
    /// Its parent's place in the list.
    pub parent: Option<usize>,
    /// The keys and labels from the top of the file down to it.
    pub path: Vec<String>,
    pub is_block: bool,
    /// Its value, if that is a plain string.
    pub text: Option<String>,
    /// The dotted names in its value, without those of the parts inside it.
    pub references: Vec<Vec<String>>,
}

impl Part {
    pub fn keys(&self) -> Vec<&str> {
        self.path.iter().map(String::as_str).collect()
    }

    /// What other code calls the thing that this part declares, if it declares one.
    pub fn declares(&self) -> Option<Vec<&str>> {
        Some(match self.keys()[..] {
            ["resource", kind, name] => vec![kind, name],
            [keyword @ ("data" | "ephemeral" | "action"), kind, name] => vec![keyword, kind, name],
            [keyword @ ("module" | "output"), name] => vec![keyword, name],
            ["variable", name] => vec!["var", name],
            ["locals", name] => vec!["local", name],
            _ => return None,
        })
    }

    /// Its path as a provider's schema has it.
    pub fn schema_path(&self) -> Vec<String> {
        let mut path = self.path.clone();
        if path.len() > 2 && path[0] != "provider" {
            path.remove(2);
        }
        while let Some(place) = path.windows(3).position(|keys| keys[0] == "dynamic" && keys[2] == "content") {
            path.remove(place + 2);
            path.remove(place);
        }
        path
    }
}

/// In file order, so that a parent comes before its children.
pub fn parts(source: &Arc<Source>) -> Result<Vec<Part>, Mistake> {
    let mut parts = Vec::new();
    Node::parse(source)?.members().for_each(|member| add_part(source, member, None, Vec::new(), &mut parts));
    Ok(parts)
}

fn add_part(source: &Source, mut node: &Node, parent: Option<usize>, mut path: Vec<String>, parts: &mut Vec<Part>) {
    path.push(node.key.clone());
    // A block's labels are no parts of their own.
    while let Some(label) = node.members().next().filter(|first| first.entry == node.entry) {
        path.push(label.key.clone());
        node = label;
    }
    let place = parts.len();
    parts.push(Part {
        start: node.entry.start,
        value: node.value.clone(),
        parent,
        path,
        is_block: matches!(node.content, Content::Block(_)),
        text: node.text().map(str::to_owned),
        references: references_in(Some(&node.key).filter(|key| key.starts_with(['(', '"']))),
    });
    add_content(source, node, place, parts);
}

fn add_content(source: &Source, node: &Node, owner: usize, parts: &mut Vec<Part>) {
    match &node.content {
        Content::Block(_) | Content::Object(_) => {
            node.members().for_each(|member| add_part(source, member, Some(owner), parts[owner].path.clone(), parts));
        }
        Content::List(items) => items.iter().for_each(|item| add_content(source, item, owner, parts)),
        Content::Opaque => parts[owner].references.extend(references_in(Some(&source.text[node.value.clone()]))),
        Content::Text(text) if is_json(source) => {
            let mut finder = References::default();
            crate::hcl::parse::<Template>(text).iter().for_each(|template| finder.visit_template(template));
            let is_bare =
                parts[owner].path.last().is_some_and(|key| ["depends_on", "provider"].contains(&key.as_str()));
            parts[owner].references.extend([finder.0, references_in(is_bare.then_some(text))].concat());
        }
        Content::Text(_) => {}
    }
}

/// The dotted names in the source text of an expression.
pub fn references_in(text: Option<impl AsRef<str>>) -> Vec<Vec<String>> {
    let mut finder = References::default();
    text.and_then(|text| hcl::expression(text.as_ref())).iter().for_each(|(_, tree)| finder.visit_expr(tree));
    finder.0
}

/// `a.b["c"]` as its names, up to the first step that is computed. Instance numbers are passed over.
pub fn names_of(traversal: &Traversal) -> Option<Vec<String>> {
    let steps = traversal.operators.iter().map_while(|operator| Segment::literal(operator));
    let names = steps.filter_map(|segment| segment.name().map(str::to_owned));
    Some(std::iter::once(traversal.expr.as_variable()?.as_str().to_owned()).chain(names).collect())
}

#[derive(Default)]
struct References(Vec<Vec<String>>);

impl Visit for References {
    fn visit_traversal(&mut self, node: &Traversal) {
        self.0.extend(names_of(node));
        visit::visit_traversal(self, node);
    }
}

/// The file without the parts that start at `starts`, and without their comments.
pub fn without(source: &Arc<Source>, starts: &BTreeSet<usize>) -> Result<String, Mistake> {
    if starts.is_empty() {
        return Ok(source.text.clone());
    }
    if is_json(source) {
        let mut json = json_without(source, &Node::parse(source)?, starts);
        // Keywords and types are objects of their own, which go with the last block inside them.
        let is_filled =
            |_: &String, inner: &mut serde_json::Value| inner.as_object().is_none_or(|inner| !inner.is_empty());
        for keyword in ["resource", "data", "ephemeral"] {
            json.get_mut(keyword)
                .and_then(serde_json::Value::as_object_mut)
                .into_iter()
                .for_each(|types| types.retain(is_filled));
        }
        json.as_object_mut()
            .filter(|_| is_code(&source.path))
            .into_iter()
            .for_each(|keywords| keywords.retain(is_filled));
        return Ok(format!("{json:#}\n"));
    }
    let mut body = source.parse_hcl()?;
    Remover(starts).visit_body_mut(&mut body);
    Ok(body.to_string())
}

fn json_without(source: &Source, node: &Node, starts: &BTreeSet<usize>) -> serde_json::Value {
    match &node.content {
        Content::Object(members) => {
            let kept = members.iter().filter(|member| !starts.contains(&member.entry.start));
            kept.map(|member| (member.key.clone(), json_without(source, member, starts))).collect()
        }
        Content::List(items) => items.iter().map(|item| json_without(source, item, starts)).collect(),
        _ => serde_json::from_str(&source.text[node.value.clone()]).unwrap_or_else(|_| Value::Null.to_json()),
    }
}

struct Remover<'a>(&'a BTreeSet<usize>);

impl Remover<'_> {
    fn removes(&self, node: &impl Span) -> bool {
        node.span().is_some_and(|span| self.0.contains(&span.start))
    }
}

impl VisitMut for Remover<'_> {
    fn visit_body_mut(&mut self, body: &mut Body) {
        let places =
            Vec::from_iter((0..body.len()).filter(|place| body.get(*place).is_some_and(|item| self.removes(item))));
        places.into_iter().rev().for_each(|place| drop(body.remove(place)));
        if let Some(mut first) = body.iter_mut().next() {
            let prefix = first.decor().prefix().map(|prefix| prefix.trim_start_matches('\n').to_owned());
            prefix.into_iter().for_each(|prefix| first.decor_mut().set_prefix(prefix));
        }
        visit_mut::visit_body_mut(self, body);
    }

    fn visit_object_mut(&mut self, object: &mut Object) {
        let keys = Vec::from_iter(object.iter().map(|(key, _)| key).filter(|key| self.removes(*key)).cloned());
        keys.iter().for_each(|key| drop(object.remove(key)));
        visit_mut::visit_object_mut(self, object);
    }
}
