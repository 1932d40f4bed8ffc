//! Finds where a config names a file or a folder.

use std::sync::Arc;

use hcl_edit::expr::{Expression, ForExpr, FuncCall};
use hcl_edit::visit::{self, Visit};

use super::estimate::{Estimate, Estimator, Scope, is_file_function, native_syntax};
use super::file::CodeFile;
use super::syntax::{Content, Node};
use crate::expr;
use crate::source::{Location, Source};
use crate::value::Value;

/// The blocks whose arguments go to a provider.
const PROVIDERS_BLOCKS: &[&str] = &["resource", "data", "ephemeral", "action", "provider"];
/// An argument whose name ends in one of these words is a path.
const PATH_WORDS: &[&str] = &["chart", "context", "dir", "directory", "file", "filename", "folder", "path", "source"];
/// Paths that are not read.
const UNREAD_ARGUMENTS: &[&str] = &["output_path", "working_dir", "destination", "destination_dir"];
/// Resources that write their `filename`.
const FILE_WRITERS: &[&str] = &["local_file", "local_sensitive_file"];

pub(super) struct NamedPath {
    pub path: Estimate,
    pub usage: Usage,
    pub at: Location,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    /// By `file`, `templatefile` and the like.
    File,
    /// By `fileset`, whose pattern ends the path.
    Listing,
    /// By an argument such as `source_dir`, which may take a whole folder.
    Argument,
    /// By any other argument that starts from `path.module`. It may not be a path at all.
    Mention,
}

impl Estimator<'_> {
    pub(super) fn named_paths(&self) -> Vec<NamedPath> {
        let mut found = Vec::new();
        for (index, instance) in self.instances.iter().enumerate() {
            for file in &instance.module.files {
                for block in file.root.members() {
                    let is_for_provider = PROVIDERS_BLOCKS.contains(&block.key.as_str());
                    let parts = if is_for_provider { block.members().collect() } else { vec![block] };
                    for part in parts {
                        let writes_filename = block.key == "resource" && FILE_WRITERS.contains(&part.key.as_str());
                        let mut search =
                            Search { estimator: self, file, is_for_provider, writes_filename, found: &mut found };
                        search.node(&Scope::of(index), part, &part.key);
                    }
                }
            }
        }
        found
    }
}

/// Through one top-level block.
struct Search<'a> {
    estimator: &'a Estimator<'a>,
    file: &'a CodeFile,
    is_for_provider: bool,
    writes_filename: bool,
    found: &'a mut Vec<NamedPath>,
}

impl Search<'_> {
    /// `key` is that of the node or, for an item, of its list.
    fn node(&mut self, scope: &Scope, node: &Node, key: &str) {
        match &node.content {
            Content::List(items) => items.iter().for_each(|item| self.node(scope, item, key)),
            Content::Text(_) | Content::Opaque => self.argument(scope, node, key),
            Content::Block(_) | Content::Object(_) => {
                if !self.may_name_a_path(node) || self.has_count_of_zero(scope, node) {
                    return;
                }
                let inside = self.estimator.inside(scope, self.file, node);
                for member in node.members() {
                    self.node(if member.key == "for_each" { scope } else { &inside }, member, &member.key);
                }
            }
        }
    }

    /// Saves working out the `count` and `for_each` of most blocks. The "source" in "resource" is no hint.
    fn may_name_a_path(&self, node: &Node) -> bool {
        let text = &self.file.source.text[node.value.clone()];
        PATH_WORDS.iter().any(|word| text.match_indices(word).any(|(start, _)| !text[..start].ends_with("re")))
    }

    fn has_count_of_zero(&self, scope: &Scope, block: &Node) -> bool {
        let is_zero = |count| self.estimator.node(scope, self.file, count).value() == Value::Number(0.0);
        matches!(block.content, Content::Block(_)) && block.named("count").any(is_zero)
    }

    fn argument(&mut self, scope: &Scope, node: &Node, key: &str) {
        let text = native_syntax(self.file, node);
        let last_word = key.rsplit('_').next().unwrap_or_default();
        let is_unread = UNREAD_ARGUMENTS.contains(&key) || (self.writes_filename && key == "filename");
        let usage = if !self.is_for_provider || is_unread {
            None
        } else if PATH_WORDS.contains(&last_word) {
            Some(Usage::Argument)
        } else if text.contains("path.") {
            Some(Usage::Mention)
        } else {
            None
        };
        if usage.is_none() && !text.contains("file") {
            return;
        }

        let Some((source, tree)) = expr::parse(&text) else { return };
        let at = self.file.first_line(node);
        let mut calls = Calls { estimator: self.estimator, scope: scope.clone(), source: &source, found: Vec::new() };
        calls.visit_expr(&tree);
        if let Some(usage) = usage {
            calls.found.push((self.estimator.expression(scope, &source, &tree), usage));
        }
        self.found.extend(calls.found.into_iter().map(|(path, usage)| NamedPath { path, usage, at: at.clone() }));
    }
}

/// Collects the paths that one expression gives to functions.
struct Calls<'a> {
    estimator: &'a Estimator<'a>,
    scope: Scope,
    source: &'a Arc<Source>,
    found: Vec<(Estimate, Usage)>,
}

impl Calls<'_> {
    fn estimate(&self, tree: &Expression) -> Estimate {
        self.estimator.expression(&self.scope, self.source, tree)
    }
}

impl Visit for Calls<'_> {
    crate::hcl::visit_template_collections!();

    fn visit_func_call(&mut self, call: &FuncCall) {
        let mut arguments = call.args.iter();
        if is_file_function(call)
            && let Some(first) = arguments.next()
        {
            let path = self.estimate(first);
            self.found.push(match arguments.next() {
                Some(pattern) if call.name.name.as_str() == "fileset" => {
                    (Estimate::joined([path, Estimate::text("/"), self.estimate(pattern)]), Usage::Listing)
                }
                _ => (path, Usage::File),
            });
        }
        visit::visit_func_call(self, call);
    }

    fn visit_for_expr(&mut self, each: &ForExpr) {
        self.visit_expr(&each.intro.collection_expr);
        let collection = self.estimate(&each.intro.collection_expr);
        let outer = self.scope.clone();
        for name in each.intro.key_var.iter().chain([&each.intro.value_var]) {
            self.scope = self.scope.clone().looping(name.as_str(), &collection);
        }
        for part in each.key_expr.iter().chain([&each.value_expr]).chain(each.cond.iter().map(|cond| &cond.expr)) {
            self.visit_expr(part);
        }
        self.scope = outer;
    }
}
