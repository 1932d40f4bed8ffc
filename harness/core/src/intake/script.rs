//! The steps of a drafted scenario, and their text.

use std::path::Path;

use super::edits::Target;
use super::stages;
use crate::expr::GAP;
use crate::hcl;
use crate::value::Value;

/// A comment ends at a line break of any kind, and no other control character gets through.
pub fn comment(indent: &str, text: &str) -> String {
    let commented = |line: &str| {
        let line = line.replace(|c: char| c.is_control() && c != '\t', " ");
        format!("{indent}{}\n", format!("# {line}").trim_end())
    };
    text.trim_end().split(['\n', '\r']).map(commented).collect()
}

#[derive(Debug, Default)]
pub struct Script {
    pub(super) steps: Vec<Step>,
    /// Why the user must look before anything runs.
    holds: Vec<String>,
}

#[derive(Debug, Default)]
pub(super) struct Step {
    /// Whole lines of comment.
    pub above: String,
    /// Empty for a mere comment.
    pub keyword: &'static str,
    pub arguments: Vec<(&'static str, String)>,
    /// The number of the config that it lays over the present one. The first is 0.
    pub overlay: Option<usize>,
    /// Whole blocks.
    pub checks: Vec<String>,
}

impl Step {
    pub fn new(keyword: &'static str, above: String) -> Self {
        Self { keyword, above, ..Self::default() }
    }

    /// One that the report does not name, and needs all the same.
    pub fn implied(keyword: &'static str, why: &str) -> Self {
        Self::new(keyword, comment("", &format!("Guess: {why}")))
    }

    pub fn with(mut self, name: &'static str, value: String) -> Self {
        self.arguments.push((name, value));
        self
    }

    pub fn unknown_edit(above: String) -> Self {
        Self::new("mutate", above).with("set", format!("{{ \"TYPE.NAME.ARGUMENT\" = {GAP} }}"))
    }

    pub fn setting(self, target: &Target, value: &Value) -> Self {
        let (argument, key) = match target {
            Target::Path(path) => ("set", hcl::string(path)),
            Target::Variable(name) => ("vars", hcl::key(name)),
        };
        self.with(argument, format!("{{ {key} = {} }}", hcl::literal(value)))
    }

    pub fn runs_terraform(&self) -> bool {
        ["plan", "apply", "refresh", "destroy", "import"].contains(&self.keyword)
    }

    fn has(&self, argument: &str) -> bool {
        self.arguments.iter().any(|(name, _)| *name == argument)
    }

    pub fn replaces(&self) -> bool {
        self.has("replace")
    }

    pub fn edits_the_config(&self) -> bool {
        self.keyword == "mutate" && !self.has("provider")
    }
}

/// `that` and `symptom` are expressions.
pub(super) fn check(keyword: &str, mark: &str, that: &str, symptom: Option<&str>) -> String {
    let mut arguments = vec![("that", that.to_owned())];
    arguments.extend(symptom.map(|symptom| ("symptom", symptom.to_owned())));
    format!("  {keyword} {{\n{mark}{}  }}\n", hcl::arguments("    ", &arguments))
}

impl Script {
    /// For a config with no report.
    pub fn blank() -> Self {
        let steps = ["apply", "plan"].map(|keyword| Step::new(keyword, String::new()));
        let mut script = Self { steps: steps.into(), holds: Vec::new() };
        script.leave_the_check_open();
        script
    }

    pub(super) fn hold(&mut self, why: &str) {
        self.holds.push(why.to_owned());
    }

    pub(super) fn has(&self, keyword: &str) -> bool {
        self.steps.iter().any(|step| step.keyword == keyword)
    }

    /// The place of the step that goes over to the release under test.
    pub(super) fn upgrade(&self) -> Option<usize> {
        self.steps.iter().rposition(|step| step.keyword == "mutate" && !step.edits_the_config())
    }

    /// The place of the last step that changes the config or the cloud, or asks for a replacement.
    pub(super) fn last_change(&self) -> Option<usize> {
        self.steps.iter().rposition(|step| step.edits_the_config() || step.replaces() || step.keyword == "call")
    }

    pub(super) fn command_from(&mut self, place: usize) -> Option<&mut Step> {
        self.steps[place..].iter_mut().find(|step| step.runs_terraform())
    }

    pub(super) fn last_command(&mut self) -> Option<&mut Step> {
        self.steps.iter_mut().rfind(|step| step.runs_terraform())
    }

    /// Those that run on the release under test.
    pub(super) fn check_each_command(&mut self, check: &str) {
        let upgraded = self.upgrade().unwrap_or(0);
        for step in self.steps[upgraded..].iter_mut().filter(|step| step.runs_terraform()) {
            step.checks.push(check.to_owned());
        }
    }

    pub(super) fn allow_hours(&mut self) {
        for step in self.steps.iter_mut().filter(|step| step.runs_terraform()) {
            if !step.has("timeout") {
                step.arguments.push(("timeout", hcl::string("3h")));
            }
        }
    }

    pub(super) fn leave_the_check_open(&mut self) {
        let advice = comment("    ", "Say what a correct release does, and what the bug looks like.");
        if let Some(step) = self.last_command() {
            step.checks.push(check("expect", &advice, GAP, Some(GAP)));
        }
    }

    pub fn has_gaps(&self) -> bool {
        let is_open = |step: &Step| {
            let mut texts = step.arguments.iter().map(|(_, value)| value).chain(&step.checks);
            texts.any(|text| text == GAP || text.contains(&format!("= {GAP}")))
        };
        !self.holds.is_empty() || self.steps.iter().any(is_open)
    }

    /// `config` is the folder as the scenario names it.
    pub fn render(&self, config: &Path) -> String {
        let mut text = String::new();
        for why in &self.holds {
            let advice = comment("", &format!("{why}\nThen delete this step. Until then, nothing runs."));
            text += &format!("\n{advice}wait {{\n  duration = {GAP}\n}}\n");
        }
        for step in &self.steps {
            text += &format!("\n{}", step.above);
            let mut arguments = step.arguments.clone();
            if let Some(number) = step.overlay {
                arguments.push(("overlay", hcl::string(&config.join(stages::folder(number)).to_string_lossy())));
            }
            let body = hcl::arguments("  ", &arguments) + &step.checks.concat();
            if !body.is_empty() {
                text += &format!("{} {{\n{body}}}\n", step.keyword);
            } else if !step.keyword.is_empty() {
                text += &format!("{} {{}}\n", step.keyword);
            }
        }
        text
    }
}
