//! A run's steps as plain Terraform and AWS CLI commands, for someone who has no tfrepro.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value as Json;
use tfrepro_cloud::DEFAULT_REGION;
use tfrepro_core::config::Config;
use tfrepro_core::scenario::{Action, Command, Step, Switch, TerraformStep};
use tfrepro_core::secrets::Scrubber;
use tfrepro_core::value::Value;

use super::scrub;
use crate::package::{Files, Package};
use crate::report::shell_words;
use crate::run::{RunResult, StepResult};

/// One step, scrubbed.
pub struct PlainStep<'a> {
    pub step: &'a Step,
    pub result: &'a StepResult,
    pub folder: PathBuf,
    /// The config as the step leaves it, and its root module's folder.
    pub config: (Files, PathBuf),
    /// Empty for a step that is no command.
    pub commands: Vec<Vec<String>>,
}

pub fn step_folder(place: usize, step: &StepResult) -> PathBuf {
    PathBuf::from(format!("steps/{:02}-{}", place + 1, step.keyword.text()))
}

pub fn snapshot(package: &Package, config: &Config, scrubber: &Scrubber) -> Result<(Files, PathBuf)> {
    let export = package.export(config)?;
    let mut files = Files(export.files.into_iter().map(|(path, file)| (path, file.content)).collect());
    if !config.variables().is_empty() {
        files.0.insert(
            export.root.join(tfrepro_terraform::LAST_VARIABLES),
            format!("{:#}\n", Value::object(config.variables().clone()).to_json()).into(),
        );
    }
    Ok((scrub::files(&files, scrubber), export.root))
}

pub fn steps<'a>(run: &'a RunResult, package: &Package, scrubber: &Scrubber) -> Result<Vec<PlainStep<'a>>> {
    let mut steps = Vec::new();
    for (place, (step, result)) in run.scenario().steps.iter().zip(&run.steps).enumerate() {
        let Some(transcript) = &result.transcript else { break };
        let words = |words: &[&str]| Vec::from_iter(words.iter().map(|word| word.to_string()));
        let commands = match (&step.action, &transcript.call, &transcript.import_id) {
            (Action::Terraform(command), ..) => vec![terraform(command)],
            (Action::Wait(duration), ..) => vec![words(&["sleep", &duration.as_secs_f64().ceil().to_string()])],
            (Action::Import(import), _, Some(id)) => {
                let address = import.address.value.to_string();
                let import = words(&["terraform", "import", "-input=false", &address, &scrubber.value(id)]);
                vec![
                    words(&["terraform", "state", "rm", &address]),
                    import,
                    words(&["terraform", "plan", "-input=false"]),
                ]
            }
            (_, Some(call), _) => {
                let input = scrubber.json(&call.input).to_string();
                vec![words(&[
                    "aws",
                    &call.service,
                    &call.operation,
                    "--region",
                    &call.region,
                    "--cli-input-json",
                    &input,
                ])]
            }
            _ => Vec::new(),
        };
        let config = snapshot(package, &transcript.config, scrubber)?;
        steps.push(PlainStep { step, result, folder: step_folder(place, result), config, commands });
    }
    Ok(steps)
}

fn terraform(step: &TerraformStep) -> Vec<String> {
    let command: &[&str] = match step.command {
        Command::Plan => &["terraform", "plan", "-input=false"],
        Command::Apply => &["terraform", "apply", "-auto-approve"],
        Command::Refresh => &["terraform", "apply", "-refresh-only", "-auto-approve"],
        Command::Destroy => &["terraform", "destroy", "-auto-approve"],
    };
    let mut words = Vec::from_iter(command.iter().map(|word| word.to_string()));
    words.extend((!step.refresh).then(|| "-refresh=false".to_owned()));
    words.extend(step.target.iter().map(|address| format!("-target={}", address.value)));
    words.extend(step.replace.iter().map(|address| format!("-replace={}", address.value)));
    words
}

/// A name or id that the recorded run made up, and that a later step uses. Another run makes up its own.
struct Generated {
    recorded: String,
    /// The steps after which it is to be read. On another release, a later one may replace the resource.
    after: Vec<usize>,
    /// An address and an attribute of the state or, with no address, a path into a call's reply.
    address: Option<String>,
    path: String,
}

fn reply_strings(path: String, value: &Json, found: &mut Vec<(Option<String>, String, String)>) {
    match value {
        Json::String(text) => found.push((None, path.trim_start_matches('.').to_owned(), text.clone())),
        Json::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| reply_strings(format!("{path}[{index}]"), item, found))
        }
        Json::Object(fields) => fields
            .iter()
            .for_each(|(key, value)| reply_strings(format!("{path}.{}", Json::from(key.as_str())), value, found)),
        _ => {}
    }
}

fn generated(steps: &[PlainStep<'_>], written: &Files) -> Vec<Generated> {
    let text_of = |files: &Files| String::from_iter(files.0.values().map(|content| String::from_utf8_lossy(content)));
    let (written, mut found) = (text_of(written), BTreeMap::new());
    let uses = Vec::from_iter(steps.iter().map(|step| step.commands.concat().concat() + &text_of(&step.config.0)));
    for (place, PlainStep { result, .. }) in steps.iter().enumerate() {
        let mut values = Vec::new();
        result.outcome.result.iter().for_each(|reply| reply_strings(String::new(), &reply.to_json(), &mut values));
        for (address, attributes) in result.outcome.state.iter().flat_map(|state| &state.resources) {
            let strings =
                attributes.as_object().into_iter().flatten().filter(|(_, value)| matches!(value, Value::String(_)));
            values.extend(strings.filter_map(|(name, value)| {
                Some((Some(address.clone()), name.clone(), value.as_text().ok()?.to_string()))
            }));
        }
        let is_an_id = |value: &str| {
            value.len() >= 8 && value.chars().all(|c| c.is_ascii_alphanumeric() || ":/_.+=@,-".contains(c))
        };
        let is_used_later =
            |value: &str| uses[place + 1..].iter().any(|text| text.contains(value)) && !uses[place].contains(value);
        for (address, path, recorded) in
            values.into_iter().filter(|(.., value)| is_an_id(value) && !written.contains(value) && is_used_later(value))
        {
            let first = Generated {
                recorded: recorded.clone(),
                after: Vec::new(),
                address: address.clone(),
                path: path.clone(),
            };
            let known = found.entry(recorded).or_insert(first);
            let is_read = (&known.address, &known.path) == (&address, &path)
                && (address.is_none() || !result.outcome.actions.is_empty() || known.after.is_empty());
            known.after.extend(is_read.then_some(place));
        }
    }
    let mut found = Vec::from_iter(found.into_values());
    // Longest first, because an ARN holds its resource's id.
    found.sort_by_key(|value| std::cmp::Reverse(value.recorded.len()));
    found
}

fn quoted(word: &str) -> String {
    shell_words([word])
}

/// `word`, with the script's variable in the place of each generated value.
fn with_variables(word: &str, values: &[(usize, &Generated)]) -> String {
    let Some(((number, value), rest)) = values.split_first() else { return quoted(word) };
    let piece =
        |piece: &str| if piece.is_empty() && !word.is_empty() { String::new() } else { with_variables(piece, rest) };
    Vec::from_iter(word.split(&value.recorded).map(piece)).join(&format!("\"$id{number}\""))
}

/// The text of `reproduce.sh`. `written` are the scenario and its configs, and `setup` is that config's folder.
pub fn script(
    run: &RunResult,
    steps: &[PlainStep<'_>],
    written: &Files,
    setup: Option<&Path>,
    scrubber: &Scrubber,
) -> String {
    let (scenario, generated) = (run.scenario(), generated(steps, written));
    let pin = |source: &str, version: &str| {
        format!("  printf 'provider \"%s\" {{\\n  version = \"%s\"\\n}}\\n' {} {version}\n", quoted(source))
    };
    let others = run.tools.providers.iter().filter(|(source, _)| *source != scenario.subject.source);
    let pins: String =
        others.map(|(source, version)| pin(&source.qualified(), &quoted(&version.to_string()))).collect();
    let env = scenario
        .env
        .iter()
        .map(|(name, value)| format!("export {}\n", quoted(&format!("{name}={}", scrubber.value(value)))));
    let mut text = include_str!("reproduce.sh")
        .replace("@RELEASE@", &run.version())
        .replace("@REGION@", DEFAULT_REGION)
        .replace("@PINS@\n", &(pin(&scenario.subject.source.qualified(), "\"$1\"") + &pins));
    text.extend(env);
    if let Some(root) = setup.and_then(|root| root.strip_prefix("setup").ok()) {
        text += &format!(
            "\nstep setup\nuse setup setup {} && init \"$release\"\nterraform apply -auto-approve\n",
            quoted(&Path::new(".").join(root).to_string_lossy())
        );
    }

    let (mut release, mut in_place) = ("\"$release\"".to_owned(), None);
    for (place, PlainStep { step, folder, config, commands, .. }) in steps.iter().enumerate() {
        let known = Vec::from_iter(generated.iter().enumerate().filter(|(_, value)| value.after[0] < place));
        let fresh = Vec::from_iter(generated.iter().enumerate().filter(|(_, value)| value.after.contains(&place)));
        text += &format!("\nstep {}\n", quoted(&scrubber.text(&step.name())));
        match &step.action {
            Action::Mutate(mutation) => match mutation.provider.as_ref().map(|switch| &switch.value) {
                Some(Switch::To(_)) => {
                    release =
                        steps[place].result.transcript.iter().map(|known| quoted(&known.release.to_string())).collect()
                }
                Some(Switch::UnderTest) => release = "\"$release\"".to_owned(),
                None => {}
            },
            Action::Fault(_) | Action::Quirk(_) => {
                text += "echo 'Plain commands cannot do this step, so later ones may differ. See scenario.hcl.'\n"
            }
            Action::Terraform(_) | Action::Import(_) if in_place != Some((config, release.clone())) => {
                let root = Path::new(".").join(&config.1);
                text += &format!("use {}/config config {}\n", folder.display(), quoted(&root.to_string_lossy()));
                for (path, content) in &config.0.0 {
                    for (number, value) in
                        known.iter().filter(|(_, value)| String::from_utf8_lossy(content).contains(&value.recorded))
                    {
                        text += &format!(
                            "swap {} \"$id{number}\" {}\n",
                            quoted(&value.recorded),
                            quoted(&path.to_string_lossy())
                        );
                    }
                }
                text += &format!("init {release}\n");
                in_place = Some((config, release.clone()));
            }
            _ => {}
        }
        let is_scratch = matches!(&step.action, Action::Import(import) if !import.keep);
        text.extend(is_scratch.then_some("touch terraform.tfstate && cp terraform.tfstate \"$work/before-import\"\n"));
        let (from_state, from_reply): (Vec<_>, Vec<_>) =
            fresh.into_iter().partition(|(_, value)| value.address.is_some());
        for words in commands {
            let line = Vec::from_iter(words.iter().map(|word| with_variables(word, &known))).join(" ");
            let query =
                format!("[{}]", Vec::from_iter(from_reply.iter().map(|(_, value)| value.path.as_str())).join(", "));
            text += &match &from_reply[..] {
                [] => format!("{line}\n"),
                _ => format!("set -- $({line} --query {} --output text)\n", quoted(&query)),
            };
        }
        text.extend(is_scratch.then_some("cp \"$work/before-import\" terraform.tfstate\n"));
        text.extend(
            from_reply.iter().enumerate().map(|(column, (number, _))| format!("id{number}=${{{}}}\n", column + 1)),
        );
        for (number, Generated { address, path, .. }) in from_state {
            text += &format!(
                "id{number}=$(attribute {} {})\n",
                quoted(address.as_deref().unwrap_or_default()),
                quoted(path)
            );
        }
    }
    text + "\nstep done\necho \"To clean up, run terraform destroy in $PWD\"\n"
}
