//! Resources as documents, by region and type, in order of creation.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use serde_json::Value as Json;

use super::model_of;

pub type Properties = serde_json::Map<String, Json>;

#[derive(Clone, Debug)]
pub struct Resource {
    /// The parts of the primary identifier, joined by `|`.
    pub identifier: String,
    /// Write-only ones too.
    pub properties: Properties,
    pub created: SystemTime,
    /// The ARNs that were made up for it.
    pub arns: Vec<String>,
}

#[derive(Default)]
pub struct Store(BTreeMap<(String, String), Vec<Resource>>);

impl Store {
    pub fn all(&self, region: &str, type_name: &str) -> &[Resource] {
        self.0.get(&(region.to_owned(), type_name.to_owned())).map_or(&[], Vec::as_slice)
    }

    pub fn all_mut(&mut self, region: &str, type_name: &str) -> &mut Vec<Resource> {
        self.0.entry((region.to_owned(), type_name.to_owned())).or_default()
    }

    /// The type and identifier of a resource that `input` names and that no service knows of.
    pub fn unmodelled_resource_in(&self, input: &Json) -> Option<(&str, &str)> {
        let mut texts = BTreeSet::new();
        let mut pending = vec![input];
        while let Some(value) = pending.pop() {
            match value {
                Json::String(text) => drop(texts.insert(text.as_str())),
                Json::Array(items) => pending.extend(items),
                Json::Object(fields) => pending.extend(fields.values()),
                _ => {}
            }
        }
        let is_named = |resource: &&Resource| {
            texts.contains(resource.identifier.as_str())
                || resource.identifier.split('|').all(|part| texts.contains(part))
                || resource.arns.iter().any(|arn| texts.contains(arn.as_str()))
        };
        let mut unmodelled = self.0.iter().filter(|((_, type_name), _)| model_of(type_name).is_none());
        unmodelled.find_map(|((_, type_name), resources)| {
            Some((type_name.as_str(), resources.iter().find(is_named)?.identifier.as_str()))
        })
    }
}
