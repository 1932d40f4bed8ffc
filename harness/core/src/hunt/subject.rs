//! A resource that trials are about.

use std::collections::BTreeSet;

use crate::blame::Resource;
use crate::path::{AttributePath, Segment};
use crate::provider::ProviderSource;
use crate::state_file::StateFile;
use crate::value::Value;

#[derive(Clone, Debug)]
pub struct Subject {
    /// Of its block's first instance.
    pub address: String,
    /// Without any instance's key.
    pub block: AttributePath,
    pub type_name: String,
    pub attributes: Value,
    /// The blocks that it depends on, directly or not.
    dependencies: BTreeSet<String>,
}

impl Subject {
    /// One for each block, since its instances run the same code.
    pub fn all_in(state: &StateFile, provider: &ProviderSource) -> Vec<Self> {
        let mut subjects: Vec<Self> = Vec::new();
        for stored in state.managed().filter(|stored| stored.provider.name == provider.name) {
            let Some(instance) = stored.live_instances().next() else { continue };
            let Ok(block) = stored.block_address().parse() else { continue };
            if subjects.iter().any(|earlier| earlier.block == block) {
                continue;
            }
            subjects.push(Self {
                address: stored.address_of(instance),
                block,
                type_name: stored.type_name.clone(),
                attributes: Value::from(&instance["attributes"]),
                dependencies: stored.dependencies().map(str::to_owned).collect(),
            });
        }
        subjects
    }

    pub fn depends_on(&self, other: &Self) -> bool {
        self.dependencies.contains(&other.block.to_string())
    }

    /// The calls that lead to its module.
    pub fn module(&self) -> &[Segment] {
        &self.block.0[..self.block.0.len() - 2]
    }

    /// How the code of its module refers to it.
    pub fn reference(&self) -> String {
        let address: AttributePath = self.address.parse().unwrap_or_default();
        let key_length = usize::from(!matches!(address.0.last(), Some(Segment::Name(_))));
        let start = address.0.len().saturating_sub(2 + key_length);
        AttributePath(address.0[start..].to_vec()).to_string()
    }

    /// What the API may know it by, if it has these attributes.
    pub fn names(&self, attributes: &Value) -> Vec<String> {
        Resource::new(&self.address, attributes).names
    }
}
