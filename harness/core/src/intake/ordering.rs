//! Puts a report's steps in an order that can run, with those that it leaves unsaid.

use super::edits::{self, Edit, Target};
use super::releases::{Releases, Stated};
use super::script::{Script, Step, comment};
use super::stages::Stages;
use super::steps::{Deed, ReportedStep};
use crate::expr::GAP;
use crate::hcl;
use crate::value::Value;

impl Script {
    pub(super) fn of(reported: Vec<ReportedStep>, stages: &Stages, releases: &Releases) -> Self {
        let has_edits = reported.iter().any(|step| matches!(step.deed, Deed::Edit(_)));
        let mut writer = Writer {
            script: Self::default(),
            start: Vec::new(),
            stages,
            next_config: 1,
            has_edits,
            has_import: reported.iter().any(|step| matches!(step.deed, Deed::Import(_))),
            last_edit_line: None,
            has_created: false,
            is_something_withheld: false,
        };
        for (place, step) in reported.iter().enumerate() {
            let has_later_command =
                reported[place..].iter().any(|later| matches!(later.deed, Deed::Terraform(_) | Deed::Import(_)));
            writer.add(step, has_later_command, releases);
        }
        writer.finish()
    }
}

struct Writer<'a> {
    script: Script,
    /// Steps that must come before all others.
    start: Vec<Step>,
    stages: &'a Stages,
    next_config: usize,
    /// Whether the steps say when the config changes.
    has_edits: bool,
    has_import: bool,
    last_edit_line: Option<usize>,
    /// Whether a step has made something, and named no command.
    has_created: bool,
    /// Whether the run starts without a part of the config, which is yet to be put back.
    is_something_withheld: bool,
}

impl Writer<'_> {
    fn add(&mut self, step: &ReportedStep, has_later_command: bool, releases: &Releases) {
        let quoted = comment("", &format!("Line {} of the report: {}", step.line, step.words));
        let guessed = super::guess("", step.line, &step.words);
        let has_begun = self.script.has("apply") || self.has_created;
        if let Some(path) = &step.without
            && !has_begun
        {
            self.start_without(path, &guessed);
        }
        match &step.deed {
            Deed::Terraform(keyword) => {
                let is_next_config_shown =
                    self.stages.configs.get(self.next_config).is_some_and(|config| config.line < step.line);
                if is_next_config_shown && !self.has_edits && self.last_keyword() == Some("apply") {
                    self.add_next_config(String::new());
                }
                if ["destroy", "refresh"].contains(keyword) {
                    self.apply_once();
                }
                self.add_command(keyword, step);
            }
            Deed::Import(address) => self.add_import(address.as_deref(), guessed),
            Deed::Creation => {
                self.has_created = true;
                self.push(Step::new("", quoted));
            }
            // Before anything exists, such words tell how to write the config.
            Deed::Edit(_) if !has_begun && has_later_command => self.push(Step::new("", quoted)),
            Deed::Edit(edit) => {
                if self.is_a_config_shown_between(self.last_edit_line, step.line)
                    && self.last_keyword() == Some("mutate")
                {
                    self.push(Step::implied("apply", "that change is applied before the next."));
                }
                self.last_edit_line = Some(step.line);
                self.add_edit(edit.as_ref(), quoted, guessed);
            }
            Deed::Upgrade => self.add_upgrade(releases.upgraded_from.as_ref().or(releases.works_on.as_ref()), guessed),
            Deed::Outside if has_later_command || has_begun => {
                if self.has_created {
                    self.apply_once();
                }
                let advice = comment("", "Make that change with a call, or delete this step.");
                self.push(
                    Step::new("call", quoted + &advice).with("service", GAP.into()).with("operation", GAP.into()),
                );
            }
            // An `import` step starts from a state without the resource anyway.
            Deed::OtherCommand if self.has_import && step.words.contains("state rm") => {
                self.push(Step::new("", quoted));
            }
            Deed::OtherCommand if has_begun && has_later_command => {
                self.script.hold(&format!("The command at line {} of the report has no step. Write one.", step.line));
                self.push(Step::new("", quoted));
            }
            Deed::Outside | Deed::OtherCommand | Deed::Remark => self.push(Step::new("", quoted)),
        }
    }

    /// Such a config is the whole of the earlier edit, so the later one is another.
    fn is_a_config_shown_between(&self, earlier: Option<usize>, later: usize) -> bool {
        let Some(earlier) = earlier else { return false };
        self.stages.configs.iter().any(|config| (earlier..later).contains(&config.line))
    }

    fn push(&mut self, step: Step) {
        self.script.steps.push(step);
    }

    fn last_keyword(&self) -> Option<&str> {
        self.script.steps.iter().map(|step| step.keyword).rfind(|keyword| !keyword.is_empty())
    }

    fn apply_once(&mut self) {
        if !self.script.has("apply") {
            self.push(Step::implied("apply", "the first config is applied."));
        }
    }

    fn add_next_config(&mut self, quoted: String) {
        self.apply_once();
        let line = self.stages.configs[self.next_config].line;
        let mark = super::guess("", line, "this config follows the one before.");
        self.push(Step { overlay: Some(self.next_config), ..Step::new("mutate", quoted + &mark) });
        self.next_config += 1;
    }

    fn add_edit(&mut self, edit: Option<&Edit>, quoted: String, guessed: String) {
        let last_step = self.script.steps.iter().rfind(|step| !step.keyword.is_empty());
        if last_step.is_some_and(|step| step.overlay.is_some()) && !self.is_something_withheld {
            return self.push(Step::new("", quoted));
        }
        if self.next_config < self.stages.configs.len() {
            return self.add_next_config(quoted);
        }

        self.apply_once();
        match edit {
            Some(Edit::Set { target, value, first }) => {
                if let Some(first) = first {
                    let why = comment("", "The report's config has the later value, so this puts back the first.");
                    self.start.push(Step::new("mutate", guessed.clone() + &why).setting(target, first));
                }
                self.push(Step::new("mutate", guessed).setting(target, value));
            }
            Some(Edit::Unset(path)) => {
                self.push(Step::new("mutate", guessed).with("unset", format!("[{}]", hcl::string(path))));
            }
            Some(Edit::Add(path)) if !self.is_something_withheld => {
                self.start_without(path, &guessed);
                self.add_edit(None, quoted, guessed);
            }
            Some(Edit::Add(_)) | None if self.is_something_withheld => {
                self.is_something_withheld = false;
                self.push(Step { overlay: Some(0), ..Step::new("mutate", guessed) });
            }
            Some(Edit::Add(_)) | None => self.push(Step::unknown_edit(quoted + &comment("", "Say what changes."))),
        }
    }

    fn add_command(&mut self, keyword: &'static str, reported: &ReportedStep) {
        let quoted = comment("", &format!("Line {} of the report: {}", reported.line, reported.words));
        let mut step = Step::new(keyword, if reported.flags.is_empty() { String::new() } else { quoted.clone() });
        for (name, value) in &reported.flags {
            match (name.as_str(), value.split_once('=')) {
                ("var", Some((variable, text))) => {
                    let value = edits::constant(text).unwrap_or_else(|| text.into());
                    self.push(
                        Step::new("mutate", quoted.clone()).setting(&Target::Variable(variable.to_owned()), &value),
                    );
                }
                ("refresh", _) if value == "false" && keyword != "refresh" => {
                    step = step.with("refresh", value.clone())
                }
                ("var" | "var-file", _) => {
                    self.script.hold(&format!(
                        "Line {} of the report gives variables their values. Do so too.",
                        reported.line
                    ));
                }
                _ => {}
            }
        }
        for wanted in ["target", "replace"] {
            let addresses = reported.flags.iter().filter(|(name, _)| name == wanted).map(|(_, address)| address);
            let addresses = Value::list(addresses);
            if addresses.as_list().is_ok_and(|addresses| !addresses.is_empty()) {
                step = step.with(wanted, hcl::literal(&addresses));
            }
        }
        self.push(step);
    }

    fn start_without(&mut self, path: &str, guessed: &str) {
        let why = comment("", "The report's config has what is added later, so this takes it out until then.");
        let step = Step::new("mutate", format!("{guessed}{why}"));
        self.start.push(step.with("unset", format!("[{}]", hcl::string(path))));
        self.is_something_withheld = true;
    }

    fn add_import(&mut self, address: Option<&str>, guessed: String) {
        self.apply_once();
        let (address, id) = match address.map(hcl::string) {
            Some(address) => (address.clone(), format!("state[{address}].id")),
            None => (GAP.to_owned(), GAP.to_owned()),
        };
        self.push(Step::new("import", guessed).with("address", address).with("id", id));
    }

    fn add_upgrade(&mut self, older: Option<&Stated>, guessed: String) {
        if self.start.iter().any(|step| !step.edits_the_config()) {
            return self.push(Step::new("", guessed));
        }
        let older = older.map_or(GAP.to_owned(), |older| hcl::string(&older.version.to_string()));
        let why = comment("", "The release to upgrade from.");
        self.start.push(Step::new("mutate", guessed.clone() + &why).with("provider", older));
        self.apply_once();
        self.push(Step::new("mutate", guessed).with("provider", hcl::string("under-test")));
    }

    fn finish(mut self) -> Script {
        if !self.script.steps.iter().any(Step::runs_terraform) {
            self.apply_once();
        }
        loop {
            if self.is_something_withheld {
                self.add_edit(None, String::new(), comment("", "Guess: the report's config is put back whole."));
            }
            if self.last_keyword() == Some("call") {
                self.push(Step::implied("plan", "Terraform looks at that change."));
            }
            if self.last_keyword() == Some("mutate") {
                self.push(Step::implied("apply", "the change is applied."));
            }
            if self.next_config == self.stages.configs.len() {
                break;
            }
            self.add_next_config(String::new());
        }
        self.script.steps.splice(..0, self.start);
        self.script
    }
}
