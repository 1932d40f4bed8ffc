//! `set` and `unset`: finding the place that a path names, and changing it.

use std::sync::Arc;

use super::addition::Addition;
use super::file::{CodeFile, NewValue};
use super::syntax::{Content, Node, is_json};
use super::{Config, Module};
use crate::path::{AttributePath, Segment};
use crate::source::{Located, Mistake};
use crate::value::Value;

/// A top-level block in one file. Override files can add further ones for the same address.
struct Definition<'a> {
    index: usize,
    file: &'a CodeFile,
    body: &'a Node,
    /// What to remove so that the block goes and leaves no empty label behind.
    whole: &'a Node,
}

enum Place<'a> {
    Existing(&'a Node),
    /// A block or object that lacks the last name of the path.
    Vacant(&'a Node, &'a str),
}

impl Config {
    pub fn set(&mut self, path: &Located<AttributePath>, value: &NewValue) -> Result<(), Mistake> {
        let no_match = |mistake| no_match("set", path, mistake);
        let (definitions, inside) = definitions(self.root_module(), &path.value.0).map_err(no_match)?;
        let Definition { index, file, body, .. } = *effective(&definitions, inside);
        let mut addition = None;
        let edited = match find(file, body, inside).map_err(no_match)? {
            Place::Existing(node) if inside.is_empty() || matches!(node.content, Content::Block(_)) => {
                let mistake = path.at.mistake(format!("`{}` is a block, which has no value", path.value));
                return Err(mistake.help("set its arguments one by one"));
            }
            Place::Existing(node) => file.with_value(node, value)?,
            // Terraform would accept a misspelt local, and never use it.
            Place::Vacant(parent, name) if parent.key == "locals" => return Err(no_match(lacks(parent, name))),
            Place::Vacant(parent, name) => {
                let resource = AttributePath(path.value.0[..path.value.0.len() - inside.len()].to_vec());
                let is_key =
                    matches!(parent.content, Content::Object(_)) && !matches!(value, NewValue::Data(Value::Null));
                addition = Some(Addition { resource, inside: inside.to_vec(), is_key, at: path.at.clone() });
                file.with_member(parent, name, value)?
            }
        };
        let data = if let NewValue::Data(data) = value { data } else { &Value::Null };
        self.admit_input(&path.value.0, data).map_err(no_match)?;
        self.additions.extend(addition);
        self.replace_files(vec![(index, edited)])
    }

    pub fn unset(&mut self, path: &Located<AttributePath>) -> Result<(), Mistake> {
        let no_match = |mistake| no_match("unset", path, mistake);
        let (definitions, inside) = definitions(self.root_module(), &path.value.0).map_err(no_match)?;
        let deciding = effective(&definitions, inside);
        if let Place::Vacant(parent, name) = find(deciding.file, deciding.body, inside).map_err(no_match)? {
            return Err(no_match(lacks(parent, name)));
        }
        // Removing it from an override file alone would uncover the value beneath.
        let edits = definitions.iter().filter_map(|definition| {
            let Ok(Place::Existing(node)) = find(definition.file, definition.body, inside) else { return None };
            Some(
                definition
                    .file
                    .without(if inside.is_empty() { definition.whole } else { node })
                    .map(|file| (definition.index, file)),
            )
        });
        let edits = edits.collect::<Result<_, _>>()?;
        self.replace_files(edits)
    }

    fn replace_files(&mut self, edits: Vec<(usize, CodeFile)>) -> Result<(), Mistake> {
        if let Some(root) = self.modules.get_mut(&self.root) {
            edits.into_iter().for_each(|(index, file)| root.files[index] = Arc::new(file));
        }
        self.add_called_modules(&mut vec![self.root.clone()])
    }
}

fn no_match(verb: &str, path: &Located<AttributePath>, mistake: Mistake) -> Mistake {
    Mistake { message: format!("`{verb}` matches nothing: {}", mistake.message), ..mistake }.at(&path.at)
}

fn lacks(parent: &Node, name: &str) -> Mistake {
    Mistake::new(format!("the config has no `{name}` there")).suggest(name, parent.members().map(|member| &member.key))
}

/// The blocks that the start of `path` names, and the rest of the path. Never empty.
fn definitions<'a, 'p>(
    module: &'a Module,
    path: &'p [Segment],
) -> Result<(Vec<Definition<'a>>, &'p [Segment]), Mistake> {
    let names: Vec<&str> = path.iter().map_while(Segment::name).collect();
    let (keys, length) = match names[..] {
        ["local", _, ..] => (vec!["locals"], 1),
        ["data", kind, name, ..] => (vec!["data", kind, name], 3),
        [block @ ("module" | "provider" | "output"), name, ..] => (vec![block, name], 2),
        [kind, name, ..] => (vec!["resource", kind, name], 2),
        _ => return Err(Mistake::new("the path is too short").help("start it with a resource's type and name")),
    };
    let (head, mut inside) = path.split_at(length);
    let mut found = Vec::new();
    for (index, file) in module.files.iter().enumerate() {
        let mut level = vec![(&file.root, None)];
        for key in &keys {
            let children = level.into_iter().flat_map(|(parent, whole): (&Node, Option<&Node>)| {
                let whole = whole.filter(|_| parent.members().count() == 1);
                parent
                    .members()
                    .filter(move |member| member.key == *key)
                    .map(move |member| (member, whole.or(Some(member))))
            });
            level = children.collect();
        }
        for (node, whole) in level {
            let whole = whole.filter(|_| node.bodies().len() == 1);
            found.extend(node.bodies().iter().map(|body| Definition {
                index,
                file,
                body,
                whole: whole.unwrap_or(body),
            }));
        }
    }
    if keys[0] == "provider" {
        let alias =
            names.get(2).copied().filter(|alias| found.iter().any(|block| block.body.text_of("alias") == Some(alias)));
        found.retain(|block| block.body.text_of("alias") == alias);
        inside = &inside[usize::from(alias.is_some())..];
    }
    if found.is_empty() {
        let wanted = AttributePath(head.to_vec()).to_string();
        let providers = module.blocks("provider").map(|(_, block)| match block.text_of("alias") {
            Some(alias) => format!("provider.{}.{alias}", block.key),
            None => format!("provider.{}", block.key),
        });
        return Err(Mistake::new(format!("the config has no `{wanted}`"))
            .suggest(&wanted, module.addresses().into_iter().chain(providers)));
    }
    if let [Segment::Index(_) | Segment::Key(_), ..] = inside {
        return Err(Mistake::new("an edit changes the config, which has no instances")
            .help("drop the key: the edit reaches every instance"));
    }
    Ok((found, inside))
}

/// The definition that decides the argument: the last to mention it, or else the first.
fn effective<'d, 'a>(definitions: &'d [Definition<'a>], inside: &[Segment]) -> &'d Definition<'a> {
    let name = inside.first().and_then(Segment::name).unwrap_or_default();
    definitions.iter().rfind(|definition| definition.body.named(name).next().is_some()).unwrap_or(&definitions[0])
}

fn find<'a>(file: &CodeFile, mut node: &'a Node, mut path: &'a [Segment]) -> Result<Place<'a>, Mistake> {
    let json = is_json(&file.source);
    while let [segment, rest @ ..] = path {
        path = rest;
        // JSON may write a single block as an object, or as a list of one.
        if let (true, Some(_), [only]) = (json, segment.name(), node.bodies()) {
            node = only;
        }
        node = match (segment, &node.content) {
            (Segment::Index(index), Content::List(items)) => pick(items.iter().collect(), *index, &node.key)?,
            (Segment::Index(0), Content::Object(_)) if json => node,
            (Segment::Name(name) | Segment::Key(name), Content::Block(_) | Content::Object(_)) => {
                let members: Vec<_> = node.named(name).collect();
                match (&members[..], path) {
                    ([], _) if node.under("dynamic").any(|generated| generated.key == *name) => {
                        let mistake = Mistake::new(format!("`{name}` comes from a `dynamic` block"));
                        return Err(
                            mistake.help(format!("change what it loops over, or go through `dynamic.{name}.content`"))
                        );
                    }
                    ([], []) => return Ok(Place::Vacant(node, name)),
                    ([], _) => return Err(lacks(node, name)),
                    ([first, ..], [Segment::Index(index), rest @ ..]) if matches!(first.content, Content::Block(_)) => {
                        path = rest;
                        pick(members, *index, name)?
                    }
                    ([only], _) => only,
                    _ => {
                        let mistake = Mistake::new(format!("there are {} `{name}` blocks", members.len()));
                        return Err(mistake.help(format!("pick one by its place in the file, as in `{name}[0]`")));
                    }
                }
            }
            _ => {
                let mistake = Mistake::new(format!(
                    "`{}` is not written as a block, list or object that the path can enter",
                    node.key
                ));
                return Err(mistake.help(format!("set the whole of `{}`", node.key)));
            }
        };
    }
    Ok(Place::Existing(node))
}

fn pick<'a>(items: Vec<&'a Node>, index: usize, name: &str) -> Result<&'a Node, Mistake> {
    let missing = || {
        Mistake::new(format!("there is no `{name}[{index}]`: the config has {}", items.len()))
            .help("counting starts at 0")
    };
    items.get(index).copied().ok_or_else(missing)
}
