//! A new scenario. Wherever it would have to guess, it has a gap that `check` points at.

use std::path::Path;

use itertools::Itertools;
use tfrepro_core::config::Config;
use tfrepro_core::expr::GAP;
use tfrepro_core::hcl;
use tfrepro_core::intake::{Report, ReportedStep, Setting};
use tfrepro_core::provider::ProviderSource;
use tfrepro_core::source::Mistake;

use crate::draft::{self, Draft};

pub struct Starter {
    pub draft: Draft,
    /// The text of `main.tf`, unless the config exists already.
    pub config: Option<String>,
    pub remarks: Vec<String>,
    unset_variables: Vec<String>,
    pins: String,
    steps: Vec<ReportedStep>,
}

/// A comment ends at a line break of any kind.
fn comment(indent: &str, text: &str) -> String {
    text.trim_end().split(['\n', '\r']).map(|line| format!("{indent}{}\n", format!("# {line}").trim_end())).collect()
}

impl Starter {
    fn new(draft: Draft, config: Option<String>) -> Self {
        let steps = ["apply", "plan"].map(|keyword| ReportedStep::Terraform(keyword.to_owned())).into();
        Self { draft, config, remarks: Vec::new(), unset_variables: Vec::new(), pins: String::new(), steps }
    }

    pub fn blank(provider: ProviderSource) -> Self {
        let source = hcl::literal(&tfrepro_core::value::Value::object([("source", provider.to_string().into())]));
        let requirement =
            format!("terraform {{\n  required_providers {{\n    {} = {source}\n  }}\n}}\n", hcl::key(&provider.name));
        Self::new(
            Draft::new(provider),
            Some(format!("{requirement}\n# The fewest resources that show the bug go here.\n")),
        )
    }

    pub fn around(draft: Draft, config: &Config) -> Result<Self, Mistake> {
        let unset_variables = config.unset_variables()?.into_iter().map(|name| name.value).collect();
        Ok(Self { unset_variables, ..Self::new(draft, None) })
    }

    pub fn from_report(report: &Report, file: &Path, provider: Option<&str>) -> Result<Self, Mistake> {
        let Some(name) = provider.or(report.provider.as_deref()).filter(|_| !report.config.is_empty()) else {
            let broken = report
                .set_aside
                .first()
                .map(|(line, _)| format!("the block at line {line} is not valid HCL; correct it"));
            let mistake = Mistake::new(format!("no Terraform resource was found in {}", file.display()));
            return Err(mistake.help(broken.unwrap_or("give the whole text of the report, with its config".to_owned())));
        };
        let mut draft = Draft::new(report.source_of(name).parse()?);
        draft.title = report.title.clone().unwrap_or_default();
        draft.versions.extend(report.releases.get(&draft.provider.name).into_iter().chain(&report.fixed_in).cloned());
        draft.versions.dedup();

        let mut remarks = Vec::new();
        remarks.extend(
            draft.versions.is_empty().then(|| format!("the report names no release of {name}, so the newest will run")),
        );
        remarks.extend(
            report
                .releases
                .get("terraform")
                .map(|version| format!("the reporter ran Terraform {version}; --terraform chooses one")),
        );
        let list = |names: &std::collections::BTreeSet<String>| names.iter().cloned().join(", ");
        remarks.extend(
            (!report.undeclared_variables.is_empty())
                .then(|| format!("declared the variables {}", list(&report.undeclared_variables))),
        );
        let undefined = (!report.undefined.is_empty())
            .then(|| format!("the report leaves these undefined: {}", list(&report.undefined)));

        let mut config: String =
            undefined.iter().map(|undefined| comment("", &format!("{GAP}: {undefined}")) + "\n").collect();
        config
            .extend(report.undeclared_variables.iter().map(|name| format!("variable {} {{}}\n\n", hcl::string(name))));
        config += &report.config;
        for (line, block) in &report.set_aside {
            let remark = format!(
                "the block at line {line} of the report is not valid, or repeats another; it is a comment in main.tf"
            );
            config += &format!("\n{}", comment("", block));
            remarks.push(remark);
        }
        remarks.extend(undefined);

        let mut starter =
            Self { remarks, unset_variables: report.variables_without_value.clone(), ..Self::new(draft, Some(config)) };
        for (other, version) in report
            .releases
            .iter()
            .filter(|(other, _)| ![starter.draft.provider.name.as_str(), "terraform"].contains(&other.as_str()))
        {
            starter.pins += &draft::dependency(&report.source_of(other).parse()?, version);
        }
        if report.steps.iter().any(|step| matches!(step, ReportedStep::Terraform(_))) {
            starter.steps = report.steps.clone();
        } else {
            starter.steps.splice(..0, report.steps.iter().map(|step| ReportedStep::Other(step.words().to_owned())));
            starter.remarks.push(
                "the report has no Terraform command among its steps, so the scenario applies and then plans"
                    .to_owned(),
            );
        }
        Ok(starter)
    }

    /// `config` is the folder as the scenario is to name it.
    pub fn scenario(&self, config: &Path) -> String {
        let mut text = self.draft.header(config) + &self.pins;
        if !self.unset_variables.is_empty() {
            let gaps = Vec::from_iter(self.unset_variables.iter().map(|name| (hcl::key(name), GAP.to_owned())));
            text += &format!("\n# Give each variable a value.\nvars = {{\n{}}}\n", hcl::arguments("  ", &gaps));
        }
        let last_command = self.steps.iter().rposition(|step| matches!(step, ReportedStep::Terraform(_)));
        for (place, step) in self.steps.iter().enumerate() {
            text += "\n";
            text += &match step {
                ReportedStep::Terraform(keyword) if Some(place) == last_command => {
                    let advice = comment("    ", "Say what a correct release does, and what the bug looks like.");
                    format!(
                        "{keyword} {{\n  expect {{\n{advice}{}  }}\n}}\n",
                        hcl::arguments("    ", &[("that", GAP.to_owned()), ("symptom", GAP.to_owned())])
                    )
                }
                ReportedStep::Terraform(keyword) => format!("{keyword} {{}}\n"),
                ReportedStep::Edit(words, Setting { path, value }) => {
                    let path = hcl::string(path.as_deref().unwrap_or("TYPE.NAME.ARGUMENT"));
                    let value = value.as_deref().filter(|_| !path.contains("TYPE.NAME")).unwrap_or(GAP);
                    format!(
                        "mutate {{\n{}  set = {{ {path} = {value} }}\n}}\n",
                        comment("  ", &format!("The report: {words}"))
                    )
                }
                ReportedStep::Other(words) => comment("", &format!("The report: {words}")),
            };
        }
        text
    }
}
