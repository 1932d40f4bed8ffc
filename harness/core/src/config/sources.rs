//! Where the value of an argument or an output comes from, through locals, variables and modules.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use hcl_edit::expr::{FuncCall, Traversal};
use hcl_edit::template::Template;
use hcl_edit::visit::{self, Visit};

use super::file::CodeFile;
use super::syntax::{Content, Node};
use super::{Config, Module, outline};
use crate::expr;
use crate::path::AttributePath;
use crate::source::{Located, Source};

/// Each gives another value in every run.
pub(crate) const UNSETTLED_FUNCTIONS: [&str; 4] = ["timestamp", "plantimestamp", "uuid", "bcrypt"];

#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// Whether the config gives the value at all.
    pub is_set: bool,
    /// The first of those functions that goes into it.
    pub unsettled: Option<Located<String>>,
    /// The resources and data sources that it reads, without instance keys.
    resources: BTreeSet<String>,
    /// The names of the attributes that it reads of them.
    pub attributes: BTreeSet<String>,
}

impl Sources {
    pub fn includes(&self, address: &str) -> bool {
        !self.resources.is_empty()
            && address.parse::<AttributePath>().is_ok_and(|path| self.resources.contains(&path.names().join(".")))
    }
}

/// A module, by the names of the calls that lead to it from the root.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Scope(Vec<String>);

impl Config {
    /// With an empty `attribute`, of the whole resource.
    pub fn sources_of(&self, address: &str, attribute: &str) -> Sources {
        let path: AttributePath = address.parse().unwrap_or_default();
        let names = path.names();
        let mut rest = &names[..];
        let mut scope = Scope::default();
        while let ["module", name, inner @ ..] = rest {
            scope.0.push((*name).to_owned());
            rest = inner;
        }
        let mut search = Search::new(self);
        match rest {
            ["data", type_name, name] => search.argument(&scope, "data", type_name, name, attribute),
            [type_name, name] => search.argument(&scope, "resource", type_name, name, attribute),
            _ => {}
        }
        search.found
    }

    pub fn sources_of_output(&self, name: &str) -> Sources {
        let mut search = Search::new(self);
        search.output(&Scope::default(), Some(name));
        Sources { is_set: true, ..search.found }
    }
}

struct Search<'a> {
    config: &'a Config,
    found: Sources,
    followed: HashSet<(Scope, Vec<String>)>,
}

impl<'a> Search<'a> {
    fn new(config: &'a Config) -> Self {
        Self { config, found: Sources::default(), followed: HashSet::new() }
    }

    fn module(&self, scope: &Scope) -> Option<&'a Module> {
        let mut folder: PathBuf = self.config.root.clone();
        for name in &scope.0 {
            folder = self.config.folder_of_call(&folder, name)?;
        }
        self.config.modules.get(&folder)
    }

    fn blocks(&self, scope: &Scope, kind: &'a str, label: Option<&str>) -> Vec<(&'a CodeFile, &'a Node)> {
        let blocks = self.module(scope).into_iter().flat_map(|module| module.blocks(kind));
        blocks.filter(|(_, block)| label.is_none_or(|label| block.key == label)).collect()
    }

    fn argument(&mut self, scope: &Scope, kind: &'a str, type_name: &str, name: &str, attribute: &str) {
        let is_tags = attribute == "tags_all";
        let argument = if is_tags { "tags" } else { attribute };
        for (file, by_type) in self.blocks(scope, kind, Some(type_name)) {
            for block in by_type.named(name) {
                let dynamic = block.under("dynamic").filter(|dynamic| dynamic.key == argument);
                let members = block.members().filter(|member| argument.is_empty() || member.key == argument);
                for node in members.chain(dynamic) {
                    self.found.is_set = true;
                    self.node(scope, file, node, Some(block));
                }
            }
        }
        if is_tags {
            let root = Scope::default();
            for (file, provider) in self.blocks(&root, "provider", None) {
                for node in provider.named("default_tags") {
                    self.node(&root, file, node, None);
                }
            }
        }
    }

    /// Every output of the module, if there is no `name`.
    fn output(&mut self, scope: &Scope, name: Option<&str>) {
        for (file, output) in self.blocks(scope, "output", name) {
            for value in output.named("value") {
                self.node(scope, file, value, None);
            }
        }
    }

    /// `each` refers to the `for_each` of `owner`.
    fn node(&mut self, scope: &Scope, file: &CodeFile, node: &Node, owner: Option<&Node>) {
        if let Content::Block(inner) | Content::Object(inner) | Content::List(inner) = &node.content {
            for node in inner {
                self.node(scope, file, node, owner);
            }
            return;
        }
        let written = &file.source.text[node.value.clone()];
        let Some((_, tree)) = expr::parse(written) else { return };
        let mut uses = Uses::default();
        uses.visit_expr(&tree);

        if let Some(function) = uses.unsettled {
            let start = node.value.start + written.find(&format!("{function}(")).unwrap_or(0);
            self.found.unsettled.get_or_insert(Located { value: function, at: file.source.at(start..start) });
        }
        for template in self.config.templates_in(written) {
            self.template(&template);
        }
        for names in uses.references {
            self.found.attributes.extend(names.iter().skip(2).cloned());
            if names[0] == "each" {
                for collection in owner.into_iter().flat_map(|owner| owner.named("for_each")) {
                    self.node(scope, file, collection, None);
                }
            } else {
                self.reference(scope, &names[..names.len().min(3)]);
            }
        }
    }

    fn template(&mut self, source: &Arc<Source>) {
        let Ok(template) = source.text.parse::<Template>() else { return };
        let mut uses = Uses::default();
        uses.visit_template(&template);
        if let Some(function) = uses.unsettled {
            let start = source.text.find(&format!("{function}(")).unwrap_or(0);
            self.found.unsettled.get_or_insert(Located { value: function, at: source.at(start..start) });
        }
    }

    fn reference(&mut self, scope: &Scope, names: &[String]) {
        if !self.followed.insert((scope.clone(), names.to_vec())) {
            return;
        }
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        match names[..] {
            ["local", name, ref below @ ..] => {
                for (file, local) in self.blocks(scope, "locals", Some(name)) {
                    let member = below.first().and_then(|key| local.named(key).next());
                    self.node(scope, file, member.unwrap_or(local), None);
                }
            }
            ["var", name, ..] => {
                let mut caller = scope.clone();
                let Some(call) = caller.0.pop() else { return };
                for (file, block) in self.blocks(&caller, "module", Some(&call)) {
                    for argument in block.named(name) {
                        self.node(&caller, file, argument, Some(block));
                    }
                }
            }
            ["module", name, ref below @ ..] => {
                let mut callee = scope.clone();
                callee.0.push(name.to_owned());
                // What follows the name may be an instance's key.
                let output = below.first().filter(|output| !self.blocks(&callee, "output", Some(output)).is_empty());
                self.output(&callee, output.copied());
            }
            ["data", type_name, name] => self.resource(scope, &format!("data.{type_name}.{name}")),
            [type_name, name, ..] => self.resource(scope, &format!("{type_name}.{name}")),
            _ => {}
        }
    }

    fn resource(&mut self, scope: &Scope, address: &str) {
        let modules: String = scope.0.iter().map(|name| format!("module.{name}.")).collect();
        self.found.resources.insert(modules + address);
    }
}

#[derive(Default)]
struct Uses {
    unsettled: Option<String>,
    references: Vec<Vec<String>>,
}

impl Visit for Uses {
    crate::hcl::visit_template_collections!();

    fn visit_func_call(&mut self, call: &FuncCall) {
        let name = call.name.name.as_str();
        if UNSETTLED_FUNCTIONS.contains(&name) && !call.name.is_namespaced() {
            self.unsettled.get_or_insert(name.to_owned());
        }
        visit::visit_func_call(self, call);
    }

    fn visit_traversal(&mut self, traversal: &Traversal) {
        self.references.extend(outline::names_of(traversal));
        visit::visit_traversal(self, traversal);
    }
}
