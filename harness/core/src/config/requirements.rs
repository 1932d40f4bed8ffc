//! Which providers, and which Terraform, a config asks for.

use std::collections::BTreeMap;

use super::file::CodeFile;
use super::syntax::Node;
use super::{Config, Module};
use crate::provider::ProviderSource;
use crate::source::{Mistake, Source};
use crate::version::{Constraint, Version, parse_version};

#[derive(Debug, Default)]
pub struct Requirements {
    pub terraform: Constraint,
    pub providers: BTreeMap<ProviderSource, Constraint>,
}

impl Config {
    pub fn requirements(&self) -> Result<Requirements, Mistake> {
        let mut required = Requirements::default();
        let constraint = |file: &CodeFile, node: &Node| match node.text() {
            Some(text) => text.parse().map_err(|mistake: Mistake| mistake.at(&file.locate(node))),
            None => Ok(Constraint::default()),
        };
        for module in self.modules.values() {
            let mut terraform = Constraint::default();
            for (file, setting) in module.blocks("terraform").filter(|(_, setting)| setting.key == "required_version") {
                let earlier = if file.is_override() { Constraint::default() } else { terraform };
                terraform = earlier.and(&constraint(file, setting)?);
            }
            required.terraform = required.terraform.and(&terraform);

            let mut by_name: BTreeMap<&str, Constraint> =
                module.provider_names().map(|name| (name, Constraint::default())).collect();
            for file in &module.files {
                for (name, pin) in version_pins(&file.root) {
                    let earlier = by_name.remove(name).filter(|_| !file.is_override()).unwrap_or_default();
                    by_name.insert(name, earlier.and(&constraint(file, pin)?));
                }
            }
            for (name, constraint) in by_name {
                let source = module.provider_source(name)?;
                let earlier = required.providers.remove(&source).unwrap_or_default();
                required.providers.extend((!source.is_built_in()).then(|| (source, earlier.and(&constraint))));
            }
        }
        Ok(required)
    }

    /// The release of `provider` that the config's lock file names.
    pub fn locked_version(&self, provider: &ProviderSource) -> Result<Option<Version>, Mistake> {
        let path = self.root.join(".terraform.lock.hcl");
        if !path.exists() {
            return Ok(None);
        }
        let lock = CodeFile::parse(Source::read(&path)?)?;
        let suffix = format!("/{}/{}", provider.namespace, provider.name);
        let entry = lock.root.under("provider").find(|entry| entry.key.ends_with(&suffix));
        entry
            .and_then(|entry| Some(parse_version(entry.text_of("version")?).map_err(|m| m.at(&lock.locate(entry)))))
            .transpose()
    }
}

impl Module {
    /// The provider that a local name stands for.
    pub(super) fn provider_source(&self, name: &str) -> Result<ProviderSource, Mistake> {
        let entries = self.files.iter().flat_map(|file| required_providers(&file.root).map(move |entry| (file, entry)));
        match entries.filter(|(_, entry)| entry.key == name).last() {
            Some((file, entry)) => {
                entry.text_of("source").unwrap_or(name).parse().map_err(|m: Mistake| m.at(&file.locate(entry)))
            }
            None => name.parse(),
        }
    }

    /// Each resource block's type, and the local name of its provider.
    pub(super) fn resource_types(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().flat_map(|file| {
            let in_checks = file.root.under("check").flat_map(|check| check.under("data"));
            let by_type = ["resource", "data", "ephemeral", "action"]
                .into_iter()
                .flat_map(|kind| file.root.under(kind))
                .chain(in_checks);
            by_type.flat_map(move |by_type| {
                by_type.members().map(move |resource| {
                    let chosen = resource.named("provider").next().map(|reference| file.provider_named_by(reference));
                    let name = chosen.or(by_type.key.split('_').next());
                    (by_type.key.as_str(), name.unwrap_or_default())
                })
            })
        })
    }

    fn provider_names(&self) -> impl Iterator<Item = &str> {
        let declared =
            self.files.iter().flat_map(|file| required_providers(&file.root).chain(file.root.under("provider")));
        declared.map(|node| node.key.as_str()).chain(self.resource_types().map(|(_, provider)| provider))
    }
}

fn required_providers(root: &Node) -> impl Iterator<Item = &Node> {
    root.named("terraform").flat_map(|settings| settings.under("required_providers"))
}

/// Every version constraint on a provider in one file, with the provider's local name.
pub(super) fn version_pins(root: &Node) -> impl Iterator<Item = (&str, &Node)> {
    required_providers(root).chain(root.under("provider")).flat_map(|entry| {
        let short_form = entry.text().map(|_| entry);
        entry.named("version").chain(short_form).map(|pin| (entry.key.as_str(), pin))
    })
}
