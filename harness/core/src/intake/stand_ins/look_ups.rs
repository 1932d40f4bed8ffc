//! Gives a data source something to find, since the reporter's account is not here.

use std::collections::BTreeMap;

use super::values::reference_for;
use super::{Maker, USUAL};
use crate::config::outline::Part;
use crate::hcl;
use crate::intake::blocks::PLACEHOLDER;
use crate::intake::stages::Stages;
use crate::intake::{Outline, guess};

/// A resource takes these as its data source does.
const SHARED_ARGUMENTS: &[&str] = &["provider", "name", "bucket", "tags"];
/// A look-up with one of these is after something that every account has.
const OF_AWS_ITSELF: &[&str] = &["\"/aws/", "alias/aws/", ":iam::aws:", "\"AWS", "\"Amazon", "default"];

/// How a usual stand-in and a data source are fitted to each other.
#[derive(Default)]
struct Fit<'a> {
    /// What the stand-in must have, as written in the data source.
    arguments: BTreeMap<&'a str, String>,
    /// The data source's argument that must become an attribute of the stand-in, since the cloud chooses that.
    identity: Option<(&'a Part, &'static str)>,
}

impl Maker {
    pub(super) fn add_what_is_looked_up(&mut self, stages: &mut Stages, config: &Outline) {
        for block in stages.configs.iter_mut().flat_map(|stage| &mut stage.blocks) {
            let look_up = Outline::of(block.text.clone());
            let keys = look_up.parts.first().map(Part::keys).unwrap_or_default();
            let ["data", type_name, name] = keys[..] else { continue };
            let is_made_by_the_config = config.resources().iter().any(|(own_type, _)| *own_type == type_name);
            let Some(usual) = USUAL.get(type_name).filter(|_| !is_made_by_the_config) else { continue };
            let Some(fit) = Fit::of(&look_up, type_name, &Outline::of(usual.clone())) else { continue };

            let own_name = format!("{PLACEHOLDER}for_{name}");
            let address = format!("{type_name}.{own_name}");
            let mark = guess("", block.line, &format!("data.{type_name}.{name} finds {address}."));
            if self.declared.insert(address.clone()) {
                let resource = with_arguments(&self.instance_of(usual, &own_name, false), &fit.arguments);
                self.add_code(format!("{mark}{resource}"), block.line);
                self.made.push(format!("what data.{type_name}.{name} looks up"));
            }
            let mut arguments = BTreeMap::from([("depends_on", format!("[{address}]"))]);
            if let Some((part, attribute)) = fit.identity {
                arguments.insert(
                    &part.path[3],
                    format!("{address}.{attribute} # was {}", first_line(look_up.written(part))),
                );
            }
            block.text = mark + &with_arguments(&block.text, &arguments);
        }
    }
}

impl<'a> Fit<'a> {
    /// `None` if the data source needs no stand-in, or none can be fitted.
    fn of(look_up: &'a Outline, type_name: &str, usual: &Outline) -> Option<Self> {
        let mut fit = Self::default();
        for (place, part) in look_up.parts.iter().enumerate() {
            let [_, _, _, name] = part.keys()[..] else { continue };
            let written = look_up.written(part);
            let is_of_aws = OF_AWS_ITSELF.iter().any(|sign| name == *sign || written.contains(sign));
            let follows_a_resource = part.references.iter().any(|names| names[0].starts_with("aws_"));
            if name == "depends_on" || is_of_aws {
                return None;
            }
            let is_own_id = name == "id" || name.strip_suffix("_id").is_some_and(|noun| type_name.ends_with(noun));
            if is_own_id || name == "arn" {
                let last_name = written.rsplit(['.', '"']).next().unwrap_or_default();
                if follows_a_resource || reference_for(last_name).is_some() {
                    return None;
                }
                fit.identity = Some((part, if is_own_id { "id" } else { "arn" }));
            } else if name == "filter" {
                fit.arguments.extend(tag_of_filter(look_up, place).map(|tags| ("tags", tags)));
            } else if SHARED_ARGUMENTS.contains(&name) || usual.parts.iter().any(|own| own.keys()[3..] == [name]) {
                if written.contains("each.") || written.contains("count.") {
                    return None;
                }
                fit.arguments.insert(name, written.to_owned());
            }
        }
        Some(fit)
    }
}

/// `{ Name = "web" }` for a filter on `tag:Name`.
fn tag_of_filter(look_up: &Outline, filter: usize) -> Option<String> {
    let argument =
        |name: &str| look_up.parts.iter().find(|part| part.parent == Some(filter) && part.keys()[4..] == [name]);
    let key = argument("name")?.text.as_ref()?.strip_prefix("tag:")?;
    Some(format!("{{ {} = {}[0] }}", hcl::key(key), look_up.written(argument("values")?)))
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

/// Each takes the place of the block's own argument of that name, or is added at the end.
fn with_arguments(block: &str, arguments: &BTreeMap<&str, String>) -> String {
    let (open, _) = block.rsplit_once('}').unwrap_or_default();
    let mut text = format!("{}\n}}\n", open.trim_end());
    if Outline::of(text.clone()).parts.is_empty() {
        // A block on one line has no room for more.
        text = text.replacen("\" {", "\" {\n ", 1);
    }
    for (name, value) in arguments {
        let outline = Outline::of(text.clone());
        match outline.parts.iter().find(|part| part.keys()[3..] == [*name]) {
            Some(own) => text.replace_range(own.value.clone(), value),
            None => text.insert_str(text.len() - "}\n".len(), &format!("  {name} = {value}\n")),
        }
    }
    text
}
