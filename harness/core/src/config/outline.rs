//! Any HCL or JSON file as a flat list of parts.

use std::ops::Range;
use std::sync::Arc;

use hcl_edit::expr::Traversal;
use hcl_edit::template::Template;
use hcl_edit::visit::{self, Visit};

use super::syntax::{Content, Node, is_json};
use crate::expr;
use crate::hcl;
use crate::path::Segment;
use crate::source::{Mistake, Source};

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
    for member in Node::parse(source)?.members() {
        add_part(source, member, None, Vec::new(), &mut parts);
    }
    Ok(parts)
}

fn add_part(source: &Source, mut node: &Node, parent: Option<usize>, mut path: Vec<String>, parts: &mut Vec<Part>) {
    path.push(node.key.clone());
    // A block's labels are no parts of their own.
    while let Some(label) = node.members().next()
        && label.entry == node.entry
    {
        path.push(label.key.clone());
        node = label;
    }

    let is_key_computed = node.key.starts_with(['(', '"']);
    let references = if is_key_computed { references_in(&node.key) } else { Vec::new() };
    let place = parts.len();
    parts.push(Part {
        start: node.entry.start,
        value: node.value.clone(),
        parent,
        path,
        is_block: matches!(node.content, Content::Block(_)),
        text: node.text().map(str::to_owned),
        references,
    });
    add_content(source, node, place, parts);
}

fn add_content(source: &Source, node: &Node, owner: usize, parts: &mut Vec<Part>) {
    match &node.content {
        Content::Block(_) | Content::Object(_) => {
            for member in node.members() {
                add_part(source, member, Some(owner), parts[owner].path.clone(), parts);
            }
        }
        Content::List(items) => {
            for item in items {
                add_content(source, item, owner, parts);
            }
        }
        Content::Opaque => parts[owner].references.extend(references_in(&source.text[node.value.clone()])),
        Content::Text(text) if is_json(source) => add_json_references(text, &mut parts[owner]),
        Content::Text(_) => {}
    }
}

/// In JSON a string is a template, and some arguments take a bare reference.
fn add_json_references(text: &str, part: &mut Part) {
    if let Some(template) = hcl::parse::<Template>(text) {
        let mut finder = References::default();
        finder.visit_template(&template);
        part.references.extend(finder.0);
    }
    if part.path.last().is_some_and(|key| key == "depends_on" || key == "provider") {
        part.references.extend(references_in(text));
    }
}

/// The dotted names in the source text of an expression.
pub fn references_in(text: &str) -> Vec<Vec<String>> {
    let mut finder = References::default();
    if let Some((_, tree)) = expr::parse(text) {
        finder.visit_expr(&tree);
    }
    finder.0
}

/// `a.b["c"]` as its names, up to the first step that is computed. Instance numbers are passed over.
pub fn names_of(traversal: &Traversal) -> Option<Vec<String>> {
    let root = traversal.expr.as_variable()?;
    let mut names = vec![root.as_str().to_owned()];
    for operator in &traversal.operators {
        match Segment::literal(operator) {
            Some(Segment::Name(name) | Segment::Key(name)) => names.push(name),
            Some(Segment::Index(_)) => {}
            None => break,
        }
    }
    Some(names)
}

#[derive(Default)]
struct References(Vec<Vec<String>>);

impl Visit for References {
    hcl::visit_template_collections!();

    fn visit_traversal(&mut self, node: &Traversal) {
        self.0.extend(names_of(node));
        visit::visit_traversal(self, node);
    }
}
