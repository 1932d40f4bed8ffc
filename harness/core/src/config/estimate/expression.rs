//! Follows what paths and ARNs are usually built with, even around unknown parts. The rest goes to the evaluator.

use std::path::Path;
use std::sync::Arc;

use hcl_edit::expr::{Expression, FuncCall, Object, ObjectKey, TraversalOperator};
use hcl_edit::template::Element;
use hcl_edit::visit::{self, Visit};
use itertools::Itertools;

use super::{Estimate, Estimator, HOLE, NESTING_LIMIT, Scope};
use crate::config::child_folder;
use crate::expr::{Expr, Shape};
use crate::hcl;
use crate::source::Source;
use crate::value::{Fields, Value};

/// Starts an absolute path that Terraform makes, and that therefore leads into the copy.
pub const COPY_TOP: &str = "/\u{fffd}";

const LARGEST_FILE_READ: u64 = 1_000_000;

/// Whether its first argument is a path that it reads.
pub fn is_file_function(call: &FuncCall) -> bool {
    let name = call.name.name.as_str();
    !call.name.is_namespaced() && (name.starts_with("file") || name == "templatefile")
}

impl Estimator<'_> {
    pub fn expression(&self, scope: &Scope, source: &Arc<Source>, tree: &Expression) -> Estimate {
        if self.depth.get() >= NESTING_LIMIT {
            return Estimate::unknown();
        }
        self.depth.set(self.depth.get() + 1);
        let estimate = self.follow(scope, source, tree).unwrap_or_else(|| self.evaluate(scope, source, tree));
        self.depth.set(self.depth.get() - 1);
        estimate
    }

    /// `None` for what is left to the evaluator.
    fn follow(&self, scope: &Scope, source: &Arc<Source>, tree: &Expression) -> Option<Estimate> {
        let inner = |part: &Expression| self.expression(scope, source, part);
        match tree {
            Expression::String(text) => Some(Estimate::text(text.value())),
            Expression::Parenthesis(outer) => Some(inner(outer.inner())),
            Expression::StringTemplate(template) => {
                let mut parts = Vec::new();
                for element in template.iter() {
                    parts.push(match element {
                        Element::Literal(text) => Estimate::text(text.value()),
                        Element::Interpolation(interpolation) => inner(&interpolation.expr),
                        Element::Directive(_) => return None,
                    });
                }
                if parts.len() == 1 { parts.pop() } else { Some(Estimate::joined(parts)) }
            }
            Expression::Conditional(choice) => Some(match inner(&choice.cond_expr).value().as_bool() {
                Ok(true) => inner(&choice.true_expr),
                Ok(false) => inner(&choice.false_expr),
                Err(_) => {
                    Estimate::OneOf([inner(&choice.true_expr).texts(), inner(&choice.false_expr).texts()].concat())
                }
            }),
            Expression::Array(items) => {
                let items = items.iter().map(inner).collect_vec();
                Some(collection(&items, Value::list(items.iter().map(Estimate::value))))
            }
            Expression::Object(object) => self.object(scope, source, object),
            Expression::FuncCall(call) => self.function(scope, source, call),
            Expression::Variable(_) | Expression::Traversal(_) => {
                let (estimate, taken) = self.look_up(scope, &dotted_name(tree)?);
                let length = 1 + tree.as_traversal().map_or(0, |traversal| traversal.operators.len());
                if taken == length || matches!(estimate, Estimate::OneOf(_)) { Some(estimate) } else { None }
            }
            _ => None,
        }
    }

    fn object(&self, scope: &Scope, source: &Arc<Source>, object: &Object) -> Option<Estimate> {
        let is_plain =
            |key: &ObjectKey| matches!(key, ObjectKey::Ident(_) | ObjectKey::Expression(Expression::String(_)));
        if !object.iter().all(|(key, _)| is_plain(key)) {
            return None;
        }
        let members = object.iter().map(|(_, value)| self.expression(scope, source, value.expr())).collect_vec();
        let keys = object.iter().map(|(key, _)| hcl::name_of(key));
        Some(collection(&members, Value::object(keys.zip(members.iter().map(Estimate::value)))))
    }

    fn function(&self, scope: &Scope, source: &Arc<Source>, call: &FuncCall) -> Option<Estimate> {
        let inner = |part: &Expression| self.expression(scope, source, part);
        let arguments = call.args.iter().collect_vec();
        if call.args.expand_final() {
            return None;
        }
        Some(match (call.name.name.as_str(), &arguments[..]) {
            ("file", [path]) => self.content_of(&inner(path)).unwrap_or_else(Estimate::unknown),
            _ if is_file_function(call) => Estimate::unknown(),
            ("pathexpand" | "sensitive" | "nonsensitive", [same]) => inner(same),
            ("abspath", [path]) => inner(path).map(|path| self.absolute(path)),
            ("dirname", [path]) => inner(path).map(dirname),
            ("basename", [path]) => inner(path).map(basename),
            ("format", [Expression::String(pattern), values @ ..]) => {
                let pieces = pattern.value().replace("%d", "%s").replace("%v", "%s");
                let pieces = pieces.split("%s").collect_vec();
                if pieces.len() != values.len() + 1 || pieces.iter().any(|piece| piece.contains('%')) {
                    return None;
                }
                let values = values.iter().map(|value| inner(value));
                Estimate::joined(pieces.into_iter().map(Estimate::text).interleave(values))
            }
            ("join", [Expression::String(separator), Expression::Array(items)]) => {
                let separator = Estimate::text(separator.value());
                Estimate::joined(Itertools::intersperse(items.iter().map(inner), separator))
            }
            _ => return None,
        })
    }

    pub(super) fn absolute(&self, path: &str) -> String {
        if path.starts_with(['/', HOLE]) {
            return path.to_owned();
        }
        if path.contains(HOLE) {
            return format!("{COPY_TOP}{}/{path}", self.config.root.display());
        }
        format!("{COPY_TOP}{}", child_folder(&self.config.root, path).display())
    }

    /// Only of a file in the config's own folders.
    fn content_of(&self, path: &Estimate) -> Option<Estimate> {
        let path = path.value().as_text().ok().filter(|path| !path.starts_with('/'))?;
        let origin = self.config.assets.get(&child_folder(&self.config.root, &path))?;
        if self.config.files.size(origin)? > LARGEST_FILE_READ {
            return None;
        }
        Some(Estimate::text(&self.config.files.text(origin).ok()?.text))
    }

    fn evaluate(&self, scope: &Scope, source: &Arc<Source>, tree: &Expression) -> Estimate {
        let mut read = DottedNames::default();
        read.visit_expr(tree);
        let mut names = Fields::new();
        for name in &read.0 {
            let (estimate, taken) = self.look_up(scope, name);
            insert(&mut names, &name[..taken], estimate.value());
        }
        if let Ok(value) = Expr::new(tree, source, &Shape::Any).and_then(|expr| expr.eval(&names)) {
            return Estimate::Exact(value);
        }

        let mut inputs = dotted_name(tree).map(|name| self.look_up(scope, &name).0.texts()).unwrap_or_default();
        let mut operands = Operands::default();
        visit::visit_expr(&mut operands, tree);
        for operand in &operands.0 {
            inputs.extend(self.expression(scope, source, operand).texts());
        }
        Estimate::computed_from(inputs)
    }
}

/// `whole`, unless that would hide a path among the `members`.
fn collection(members: &[Estimate], whole: Value) -> Estimate {
    if members.iter().any(Estimate::is_inexact_path) {
        return Estimate::OneOf(members.iter().flat_map(Estimate::texts).collect());
    }
    Estimate::Exact(whole)
}

fn dirname(path: &str) -> String {
    match Path::new(path).parent() {
        // An unknown part may have folders of its own.
        _ if path.ends_with(HOLE) => path.to_owned(),
        Some(parent) if parent != Path::new("") => parent.display().to_string(),
        _ => ".".to_owned(),
    }
}

fn basename(path: &str) -> String {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or_default().to_owned()
}

/// The `a.b` of `a.b[0].c`.
fn dotted_name(tree: &Expression) -> Option<Vec<String>> {
    let Some(traversal) = tree.as_traversal() else { return Some(vec![tree.as_variable()?.as_str().to_owned()]) };
    let mut names = vec![traversal.expr.as_variable()?.as_str().to_owned()];
    for operator in &traversal.operators {
        let TraversalOperator::GetAttr(name) = operator.value() else { break };
        names.push(name.as_str().to_owned());
    }
    Some(names)
}

/// Leaves what is there already.
fn insert(fields: &mut Fields, path: &[String], value: Value) {
    let Some((first, rest)) = path.split_first() else { return };
    if rest.is_empty() {
        fields.entry(first.clone()).or_insert(value);
    } else if let Value::Object(inner) = fields.entry(first.clone()).or_insert(Value::object(Fields::new())) {
        insert(Arc::make_mut(inner), rest, value);
    }
}

/// Those of a whole expression, each before the bare name that it starts with.
#[derive(Default)]
struct DottedNames(Vec<Vec<String>>);

impl Visit for DottedNames {
    hcl::visit_template_collections!();

    fn visit_expr(&mut self, node: &Expression) {
        self.0.extend(dotted_name(node));
        visit::visit_expr(self, node);
    }
}

/// The expressions one level down.
#[derive(Default)]
struct Operands(Vec<Expression>);

impl Visit for Operands {
    hcl::visit_template_collections!();

    fn visit_expr(&mut self, node: &Expression) {
        self.0.push(node.clone());
    }
}
