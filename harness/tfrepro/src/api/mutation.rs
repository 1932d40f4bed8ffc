use serde_json::Value as Json;
use tfrepro_core::config::Config;
use tfrepro_core::source::Mistake;
use tfrepro_core::value::Value;

use super::unlocated;

/// Edits for [`Run::mutate`](super::Run::mutate), applied in order. Paths are those of a `mutate` step.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Mutation(Vec<Edit>);

#[derive(Clone, Debug)]
enum Edit {
    Var(String, Json),
    Set(String, Json),
    Unset(String),
}

impl Mutation {
    /// No edits yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a declared variable a value.
    pub fn var(mut self, name: &str, value: impl Into<Json>) -> Self {
        self.0.push(Edit::Var(name.to_owned(), value.into()));
        self
    }

    /// Sets the argument at a path such as `aws_x.y.block[0].attr`.
    pub fn set(mut self, path: &str, value: impl Into<Json>) -> Self {
        self.0.push(Edit::Set(path.to_owned(), value.into()));
        self
    }

    /// Removes the argument or block at `path`.
    pub fn unset(mut self, path: &str) -> Self {
        self.0.push(Edit::Unset(path.to_owned()));
        self
    }

    pub(super) fn apply(&self, config: &mut Config) -> Result<(), Mistake> {
        self.0.iter().try_for_each(|edit| match edit {
            Edit::Var(name, value) => config.set_variable(&unlocated(name, name.clone()), value.into()),
            Edit::Set(path, value) => config.set(&unlocated(path, path.parse()?), &Value::from(value).into()),
            Edit::Unset(path) => config.unset(&unlocated(path, path.parse()?)),
        })
    }
}
