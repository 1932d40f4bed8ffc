//! Reads the arguments of one block as typed values.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::{Block, Body};

use super::Assignment;
use crate::expr::{Expr, Shape};
use crate::source::{Located, Location, Mistake, Source};
use crate::value::{Fields, Value};

type Result<T> = std::result::Result<T, Mistake>;

/// What a block may hold.
pub struct Grammar<'a> {
    pub arguments: &'a [&'a str],
    pub blocks: &'a [&'a str],
}

pub struct Arguments<'a> {
    pub source: &'a Arc<Source>,
    pub body: &'a Body,
    pub owner: Location,
    pub label: Option<Located<String>>,
}

impl<'a> Arguments<'a> {
    pub fn of_block(source: &'a Arc<Source>, block: &'a Block, grammar: &Grammar<'_>) -> Result<Self> {
        let arguments =
            Self { source, body: &block.body, owner: source.locate(&block.ident), label: label(source, block)? };
        arguments.refuse_others(grammar, &format!("in `{}`", block.ident.as_str()))?;
        Ok(arguments)
    }

    pub fn refuse_others(&self, grammar: &Grammar<'_>, place: &str) -> Result<()> {
        let arguments = self.body.attributes().map(|attribute| (&attribute.key, grammar.arguments));
        let blocks = self.body.blocks().map(|block| (&block.ident, grammar.blocks));
        let Some((ident, _)) = arguments.chain(blocks).find(|(ident, allowed)| !allowed.contains(&ident.as_str()))
        else {
            return Ok(());
        };
        let (name, at) = (ident.as_str(), self.source.locate(ident));
        Err(if grammar.arguments.contains(&name) {
            at.mistake(format!("`{name}` is an argument, not a block")).help(format!("write `{name} = …`"))
        } else if grammar.blocks.contains(&name) {
            at.mistake(format!("`{name}` is a block, not an argument"))
                .help(format!("write `{name} {{ … }}`, with no `=`"))
        } else {
            at.mistake(format!("there is no `{name}` {place}"))
                .suggest(name, grammar.arguments.iter().chain(grammar.blocks))
        })
    }

    fn tree(&self, name: &str) -> Option<&'a Expression> {
        self.body.get_attribute(name).map(|attribute| &attribute.value)
    }

    pub fn missing(&self, name: &str) -> Mistake {
        self.owner
            .mistake(format!("`{}` needs `{name}`", self.owner.text()))
            .help(format!("add `{name} = …` to the block"))
    }

    pub fn expr(&self, name: &str, names: &Shape) -> Result<Option<Expr>> {
        self.tree(name).map(|tree| Expr::new(tree, self.source, names)).transpose()
    }

    fn evaluate<T>(&self, tree: &Expression, convert: impl Fn(&Value) -> Result<T>) -> Result<Located<T>> {
        let at = self.source.locate(tree);
        let value = Expr::new(tree, self.source, &Shape::nothing())?.eval(&Fields::new())?;
        Ok(Located { value: convert(&value).map_err(|mistake| mistake.at(&at))?, at })
    }

    /// An argument whose value the file alone decides.
    pub fn constant<T>(&self, name: &str, convert: impl Fn(&Value) -> Result<T>) -> Result<Option<Located<T>>> {
        self.tree(name).map(|tree| self.evaluate(tree, convert)).transpose()
    }

    pub fn value<T>(&self, name: &str, convert: impl Fn(&Value) -> Result<T>) -> Result<Option<T>> {
        Ok(self.constant(name, convert)?.map(|located| located.value))
    }

    pub fn required<T>(&self, name: &str, convert: impl Fn(&Value) -> Result<T>) -> Result<Located<T>> {
        self.constant(name, convert)?.ok_or_else(|| self.missing(name))
    }

    /// A folder, relative to the scenario's own.
    pub fn folder(&self, name: &str) -> Result<Option<Located<PathBuf>>> {
        self.constant(name, |value| Ok(self.own_folder().join(text(value)?)))
    }

    pub fn own_folder(&self) -> &Path {
        self.source
            .folder
            .as_deref()
            .or(self.source.path.parent())
            .filter(|parent| *parent != Path::new(""))
            .unwrap_or(Path::new("."))
    }

    /// A list of constants. One item may stand without brackets.
    pub fn list<T>(&self, name: &str, convert: impl Fn(&Value) -> Result<T>) -> Result<Vec<Located<T>>> {
        match self.tree(name) {
            Some(tree @ Expression::Array(items)) if items.is_empty() => Err(self
                .source
                .locate(tree)
                .mistake(format!("`{name}` is empty"))
                .help("add an item, or leave the argument out")),
            Some(Expression::Array(items)) => items.iter().map(|item| self.evaluate(item, &convert)).collect(),
            single => single.into_iter().map(|tree| self.evaluate(tree, &convert)).collect(),
        }
    }

    /// `name = { key = value, … }`, with constant keys.
    pub fn assignments<Key>(
        &self,
        name: &str,
        names: &Shape,
        convert_key: impl Fn(&Value) -> Result<Key>,
    ) -> Result<Vec<Assignment<Key>>> {
        let Some(tree) = self.tree(name) else { return Ok(Vec::new()) };
        let object = tree.as_object().ok_or_else(|| {
            self.source
                .locate(tree)
                .mistake(format!("`{name}` must be an object"))
                .help(format!("write `{name} = {{ key = value }}`"))
        })?;
        let assignment = |(key, value): (&ObjectKey, &hcl_edit::expr::ObjectValue)| {
            let at = self.source.locate(key);
            let key = match key {
                ObjectKey::Ident(ident) => {
                    Located { value: convert_key(&ident.as_str().into()).map_err(|m| m.at(&at))?, at }
                }
                ObjectKey::Expression(Expression::Traversal(_)) => {
                    return Err(at.mistake("a key with dots needs quotes").help(format!("write {:?}", at.text())));
                }
                ObjectKey::Expression(tree) => self.evaluate(tree, &convert_key)?,
            };
            Ok(Assignment { key, value: Expr::new(value.expr(), self.source, names)? })
        };
        object.iter().map(assignment).collect()
    }
}

/// The label of a block that takes at most one.
fn label(source: &Arc<Source>, block: &Block) -> Result<Option<Located<String>>> {
    match &block.labels[..] {
        [] => Ok(None),
        [label] => Ok(Some(Located { value: label.as_str().to_owned(), at: source.locate(label) })),
        [_, extra, ..] => Err(source.locate(extra).mistake("a block takes one label at most").help("remove this one")),
    }
}

pub fn text(value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.to_string()),
        other => Err(Mistake::new(other.is_not("a string")).help("write it in double quotes")),
    }
}

pub fn parsed<T: FromStr<Err = Mistake>>(value: &Value) -> Result<T> {
    text(value)?.parse()
}

pub fn flag(value: &Value) -> Result<bool> {
    value.as_bool().map_err(Mistake::new)
}

pub fn count(value: &Value) -> Result<usize> {
    value
        .as_index()
        .ok()
        .filter(|count| *count > 0)
        .ok_or_else(|| Mistake::new(value.is_not("a whole number of 1 or more")))
}

pub fn duration(value: &Value) -> Result<Duration> {
    const LONGEST: Duration = Duration::from_secs(24 * 3600);
    let parsed = text(value).ok().and_then(|text| humantime::parse_duration(&text).ok());
    parsed.filter(|duration| !duration.is_zero() && *duration <= LONGEST).ok_or_else(|| {
        Mistake::new(value.is_not("a duration of at most 24 hours"))
            .help("write a number and a unit in quotes, as in \"30s\" or \"5m\"")
    })
}
