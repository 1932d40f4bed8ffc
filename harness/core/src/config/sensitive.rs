//! The secrets that a config spells out. A plan does not show them all: it has no write-only or
//! ephemeral value, and a plan that failed has nothing.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hcl_edit::expr::{Expression, FuncCall, Object};
use hcl_edit::structure::Body;
use hcl_edit::template::Element;
use hcl_edit::visit::{self, Visit};

use super::syntax::{Content, is_json};
use super::{Config, Module, commented_out, outline};
use crate::expr;
use crate::hcl;
use crate::schema::Schema;
use crate::secrets::Secrets;
use crate::secrets::names::{is_name_of_pair, is_value_of_pair, names_a_credential};
use crate::source::Source;
use crate::value::Value;

const CREDENTIALS: &[&str] = &["access_key", "secret_key", "token", "web_identity_token", "allowed_account_ids"];
/// What comes out of these is what went in, in another form.
const TRANSPARENT: &[&str] = &[
    "base64decode",
    "base64encode",
    "chomp",
    "coalesce",
    "jsonencode",
    "merge",
    "sensitive",
    "tolist",
    "tomap",
    "tostring",
    "trimspace",
    "try",
    "yamlencode",
];

impl Config {
    pub fn secrets(&self, schema: &Schema) -> Secrets {
        let mut tracer = Tracer {
            config: self,
            place: String::new(),
            found: Secrets::default(),
            followed: HashSet::new(),
            goes_by_name: false,
        };
        for (folder, module) in &self.modules {
            for file in &module.files {
                tracer.found.add_identifiers(&file.source.text);
                let parts = outline::parts(&file.source).unwrap_or_default();
                for part in &parts {
                    tracer.part(folder, module, &file.source, part, schema);
                }
            }
        }

        // Second, so that a value which is marked sensitive is known by the place that marks it.
        tracer.goes_by_name = true;
        tracer.followed.clear();
        for (folder, module) in &self.modules {
            tracer.named_variables(folder, module);
        }
        let automatic = self.automatic_variables().unwrap_or_default();
        let automatic = automatic.iter().map(|(name, value)| (&name.value, value));
        for (name, value) in automatic.chain(&self.variables) {
            tracer.found.add_identifiers(&format!("{name} {value}"));
            tracer.found.add_credential_fields(&format!("var.{name}"), value);
        }
        for (folder, module) in &self.modules {
            for file in &module.files {
                tracer.named_in_file(folder, &file.source);
            }
        }
        tracer.found
    }

    pub fn has_ephemeral_resources(&self) -> bool {
        self.modules.values().flat_map(Module::resources).any(|resource| resource.kind == "ephemeral")
    }
}

/// Follows a sensitive place back to the literals that fill it. `below` narrows that to a part of the value.
struct Tracer<'a> {
    config: &'a Config,
    place: String,
    found: Secrets,
    followed: HashSet<(PathBuf, Vec<String>)>,
    /// Whether only its name makes the place sensitive, so that it may hold a mere setting.
    goes_by_name: bool,
}

impl Tracer<'_> {
    fn named_variables(&mut self, folder: &Path, module: &Module) {
        for (_, variable) in module.blocks("variable").filter(|(_, variable)| names_a_credential(&variable.key)) {
            self.place = format!("var.{}", variable.key);
            self.reference(folder, &["var".to_owned(), variable.key.clone()]);
        }
    }

    fn named_in_file(&mut self, folder: &Path, source: &Arc<Source>) {
        let file = source.path.file_name().unwrap_or_default().to_string_lossy();
        let somewhere = format!("a credential in {file}");
        if !is_json(source)
            && let Ok(body) = source.parse_hcl()
        {
            let mut named = Named::default();
            named.visit_body(&body);
            for (name, value) in &named.credentials {
                self.place = format!("{name} in {file}");
                self.expression(folder, source, value, &[]);
            }
            for text in named.texts.iter().filter_map(|text| expr::constant(source, text)) {
                self.found.add_credential_fields(&somewhere, &text);
            }
        }
        self.place = somewhere.clone();
        for code in commented_out::variables_and_heredocs(&source.text) {
            self.named_in_piece(folder, &Source::new(&source.path, code));
        }
        // For JSON, comments, and the literal parts of templates.
        self.found.add_credentials_in_file(&somewhere, source.text.as_bytes());
    }

    /// `piece` is one variable or one argument.
    fn named_in_piece(&mut self, folder: &Path, piece: &Arc<Source>) {
        let parts = outline::parts(piece).unwrap_or_default();
        let is_marked = parts.iter().any(|part| {
            matches!(part.keys()[..], ["variable", _, "sensitive"]) && piece.text[part.value.clone()].contains("true")
        });
        for part in &parts {
            let is_secret = match part.keys()[..] {
                ["variable", name, "default"] => is_marked || names_a_credential(name),
                [name] => names_a_credential(name),
                _ => false,
            };
            if is_secret {
                self.source(folder, piece, &part.value, &[]);
            }
        }
    }

    fn part(&mut self, folder: &Path, module: &Module, source: &Source, part: &outline::Part, schema: &Schema) {
        let keys = part.keys();
        let written = &source.text[part.value.clone()];
        self.place = keys.join(".").trim_start_matches("resource.").to_owned();

        let mut path = part.schema_path();
        if let ["provider", name, ..] = keys[..] {
            path[1] = module.provider_source(name).map_or(name.to_owned(), |source| source.name);
        }

        match keys[..] {
            ["variable", name, "sensitive" | "ephemeral"] if written.contains("true") => {
                self.place = format!("var.{name}");
                self.reference(folder, &["var".to_owned(), name.to_owned()]);
            }
            ["output", name, "sensitive" | "ephemeral"] if written.contains("true") => {
                self.place = format!("output.{name}");
                for (file, output) in module.blocks("output").filter(|(_, output)| output.key == name) {
                    for value in output.named("value") {
                        self.source(folder, &file.source, &value.value, &[]);
                    }
                }
            }
            ["provider", _, .., last] if CREDENTIALS.contains(&last) => self.source(folder, source, &part.value, &[]),
            _ if schema.sensitive.contains(&path) => self.source(folder, source, &part.value, &[]),
            _ if !part.is_block && written.contains("sensitive(") => {
                let Some((source, tree)) = expr::parse(written) else { return };
                let mut calls = SensitiveCalls(Vec::new());
                calls.visit_expr(&tree);
                for argument in &calls.0 {
                    self.expression(folder, &source, argument, &[]);
                }
            }
            _ => {}
        }
    }

    fn source(&mut self, folder: &Path, source: &Source, span: &Range<usize>, below: &[String]) {
        let written = &source.text[span.clone()];
        if let Some((source, tree)) = expr::parse(written) {
            self.expression(folder, &source, &tree, below);
        } else if let Ok(json) = serde_json::from_str::<serde_json::Value>(written) {
            self.value(&Value::from(&json), below);
        }
    }

    fn value(&mut self, value: &Value, below: &[String]) {
        if let [key, rest @ ..] = below
            && let Some(inner) = value.get(key)
        {
            self.value(inner, rest);
        } else if self.goes_by_name {
            self.found.add_credential(&self.place, value);
        } else {
            self.found.add(&self.place, value);
        }
    }

    fn expression(&mut self, folder: &Path, source: &Arc<Source>, tree: &Expression, below: &[String]) {
        if let Some(value) = expr::constant(source, tree) {
            self.value(&value, below);
        }

        let goes_by_name = self.goes_by_name;
        let mut follow = |inner: &Expression, below: &[String]| self.expression(folder, source, inner, below);
        match tree {
            Expression::Parenthesis(inner) => follow(inner.inner(), below),
            Expression::Conditional(choice) => {
                follow(&choice.true_expr, below);
                follow(&choice.false_expr, below);
            }
            Expression::Array(items) => items.iter().for_each(|item| follow(item, below)),
            Expression::Object(entries) => {
                let is_wanted =
                    |key: &hcl_edit::expr::ObjectKey| below.first().is_some_and(|wanted| hcl::name_of(key) == *wanted);
                match entries.iter().find(|(key, _)| is_wanted(key)) {
                    Some((_, wanted)) => follow(wanted.expr(), &below[1..]),
                    None if goes_by_name => {}
                    None => entries.iter().for_each(|(_, value)| follow(value.expr(), below)),
                }
            }
            Expression::StringTemplate(template) => {
                if let Some(Element::Interpolation(only)) = template.as_single_element() {
                    follow(&only.expr, below);
                }
            }
            Expression::FuncCall(call) if TRANSPARENT.contains(&call.name.name.as_str()) => {
                for argument in call.args.iter() {
                    follow(argument, below);
                }
            }
            Expression::FuncCall(call) if ["file", "filebase64"].contains(&call.name.name.as_str()) => {
                for path in call.args.iter() {
                    self.file(folder, &path.to_string());
                }
            }
            Expression::Traversal(traversal) => {
                if let Some(names) = outline::names_of(traversal) {
                    self.reference(folder, &[&names, below].concat());
                }
            }
            _ => {}
        }
    }

    fn file(&mut self, folder: &Path, argument: &str) {
        let written = argument.trim().trim_matches('"');
        let path = match written.strip_prefix("${path.module}") {
            Some(rest) => super::child_folder(folder, rest),
            None => super::child_folder(&self.config.root, written.trim_start_matches("${path.root}")),
        };

        if let Some(origin) = self.config.assets.get(&path)
            && let Ok(bytes) = self.config.files.bytes(origin)
            && let Ok(content) = String::from_utf8(bytes)
        {
            self.value(&content.into(), &[]);
        }
    }

    fn reference(&mut self, folder: &Path, names: &[String]) {
        // Locals that refer to one another with ever longer paths must still come to an end.
        const LONGEST_PATH: usize = 16;
        let [root, name, below @ ..] = names else { return };
        if names.len() > LONGEST_PATH {
            return;
        }
        let is_new = self.followed.insert((folder.to_owned(), names.to_vec()));
        if !is_new {
            return;
        }

        match root.as_str() {
            "local" => self.local(folder, name, below),
            "var" => self.variable(folder, name, below),
            _ => {}
        }
    }

    fn local(&mut self, folder: &Path, name: &str, below: &[String]) {
        let module = &self.config.modules[folder];
        for (file, local) in module.blocks("locals").filter(|(_, local)| local.key == name) {
            self.source(folder, &file.source, &local.value, below);
        }
    }

    fn variable(&mut self, folder: &Path, name: &str, below: &[String]) {
        let module = &self.config.modules[folder];
        for (file, variable) in module.blocks("variable").filter(|(_, variable)| variable.key == name) {
            for default in variable.named("default") {
                self.source(folder, &file.source, &default.value, below);
            }
        }

        if folder == self.config.root {
            self.root_inputs(name, below);
        }
        self.callers_arguments(folder, name, below);
    }

    /// What `.tfvars` files and the scenario give to a variable of the root module.
    fn root_inputs(&mut self, name: &str, below: &[String]) {
        for (assigned, value) in self.config.automatic_variables().unwrap_or_default() {
            if assigned.value == name {
                self.value(&value, below);
            }
        }
        if let Some(value) = self.config.variables.get(name) {
            self.value(value, below);
        }
    }

    /// What each call of the module in `folder` gives to one of its variables.
    fn callers_arguments(&mut self, folder: &Path, name: &str, below: &[String]) {
        let config = self.config;
        for (caller_folder, caller) in &config.modules {
            let calls = caller.calls();
            for (file, block) in caller.blocks("module") {
                let Some(call) = calls.get(block.key.as_str()) else { continue };
                if config.folder_of(caller_folder, call).as_deref() != Some(folder) {
                    continue;
                }
                for argument in block.named(name) {
                    if !matches!(argument.content, Content::Block(_)) {
                        self.source(caller_folder, &file.source, &argument.value, below);
                    }
                }
            }
        }
    }
}

/// What a file gives to the names of credentials, and its strings, in which there may be more.
#[derive(Default)]
struct Named {
    credentials: Vec<(String, Expression)>,
    texts: Vec<Expression>,
}

impl Named {
    /// The arguments of one block, or the entries of one object.
    fn add(&mut self, entries: &[(String, &Expression)]) {
        let labels = entries.iter().filter(|(key, _)| is_name_of_pair(key));
        let pair_name = labels.filter_map(|(_, label)| label.as_str()).find(|name| names_a_credential(name));
        for (key, value) in entries {
            let name = pair_name.filter(|_| is_value_of_pair(key)).unwrap_or(key);
            if names_a_credential(name) {
                self.credentials.push((name.to_owned(), (*value).clone()));
            }
        }
    }
}

impl Visit for Named {
    hcl::visit_template_collections!();

    fn visit_body(&mut self, body: &Body) {
        self.add(&Vec::from_iter(body.attributes().map(|entry| (entry.key.as_str().to_owned(), &entry.value))));
        visit::visit_body(self, body);
    }

    fn visit_object(&mut self, object: &Object) {
        self.add(&Vec::from_iter(object.iter().map(|(key, value)| (hcl::name_of(key), value.expr()))));
        visit::visit_object(self, object);
    }

    fn visit_expr(&mut self, node: &Expression) {
        if matches!(node, Expression::String(_) | Expression::HeredocTemplate(_)) {
            self.texts.push(node.clone());
        }
        visit::visit_expr(self, node);
    }
}

struct SensitiveCalls(Vec<Expression>);

impl Visit for SensitiveCalls {
    hcl::visit_template_collections!();

    fn visit_func_call(&mut self, call: &FuncCall) {
        if call.name.name.as_str() == "sensitive" {
            self.0.extend(call.args.iter().cloned());
        }
        visit::visit_func_call(self, call);
    }
}
