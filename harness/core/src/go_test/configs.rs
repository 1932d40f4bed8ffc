//! A step's `Config` and `ConfigVariables`.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::Writer;
use super::go::{self, Literal};
use crate::config::{Config, outline};
use crate::regexes::pattern;
use crate::source::{Mistake, Source};
use crate::value::Value;

static READS_A_FILE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:template)?file\w*\("));

impl Writer<'_> {
    /// Returns comments on what could not be taken along.
    pub fn add_config(&mut self, step: &mut Literal, config: &Config) -> Result<String, Mistake> {
        let single = config.as_single_file()?;
        let text = self.scrubber.code(&Source::new("main.tf", &single.text));
        let variables = Value::object(single.variables).to_json();
        let scrubbed_variables = self.scrubber.json(&variables);
        let warning = "secrets and account ids have stand-ins, which may change what the test shows".to_owned();
        if (text != single.text || scrubbed_variables != variables) && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }

        let place = self.configs.iter().position(|known| *known == text).unwrap_or(self.configs.len());
        let is_new = place == self.configs.len();
        if is_new {
            self.configs.push(text);
        }
        step.field("Config", self.config_name(place));

        let mut marks = String::new();
        let mut entries = Vec::new();
        for (name, value) in Value::from(&scrubbed_variables).as_object().into_iter().flatten() {
            match variable(value) {
                Some(value) => entries.push(format!("{}: {value}", go::string(name))),
                None => {
                    marks += &self.mark(&format!("the value of var.{name} has a null, or comes from the run"), None)
                }
            }
        }
        if !entries.is_empty() {
            // On one line, since gofmt's alignment of long keys is hard to foretell.
            step.field("ConfigVariables", format!("config.Variables{{{}}}", entries.join(", ")));
        }
        if is_new && !single.left_out.is_empty() {
            let files = single.left_out.iter().map(|file| file.display()).join(", ");
            marks += &self.mark(&format!("a test's Config is one text, without {files}"), None);
        }
        if is_new && single.left_out.is_empty() && READS_A_FILE.is_match(&single.text) {
            marks += &self.mark("a test's Config is one text, without the files that it reads", None);
        }
        if is_new && has_keyed_resource(&single.text) {
            marks += &self.mark("the library fails on a resource with for_each, so write each instance out", None);
        }
        Ok(marks)
    }
}

fn has_keyed_resource(code: &str) -> bool {
    let parts = outline::parts(&Source::new("main.tf", code)).unwrap_or_default();
    parts.iter().any(|part| matches!(part.keys()[..], ["resource" | "data", _, _, "for_each"]))
}

fn variable(value: &Value) -> Option<String> {
    Some(match value {
        Value::Bool(flag) => format!("config.BoolVariable({flag})"),
        Value::Number(number) if is_whole(*number) => format!("config.IntegerVariable({number})"),
        Value::Number(number) => format!("config.FloatVariable({number:?})"),
        Value::String(text) => format!("config.StringVariable({})", go::string(text)),
        Value::List(items) => {
            let items: Option<Vec<_>> = items.iter().map(variable).collect();
            format!("config.TupleVariable({})", items?.join(", "))
        }
        Value::Object(fields) => format!("config.ObjectVariable(map[string]config.Variable{})", map(fields, variable)?),
        Value::Null | Value::Unknown(_) | Value::Deferred(_) => return None,
    })
}

pub fn is_whole(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() < 1e18
}

/// The braces of a map's literal.
pub fn map(fields: &crate::value::Fields, write: fn(&Value) -> Option<String>) -> Option<String> {
    let entries: Option<Vec<_>> =
        fields.iter().map(|(key, value)| Some(format!("{}: {}", go::string(key), write(value)?))).collect();
    Some(format!("{{{}}}", entries?.join(", ")))
}
