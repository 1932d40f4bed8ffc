//! A session that keeps the script of its steps, and that holds each to the laws of `always`.

mod suspects;

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use tfrepro_cloud::CloudChoice;
use tfrepro_core::blame::{Item, Place, Scene};
use tfrepro_core::hcl;
use tfrepro_core::hunt::script;
use tfrepro_core::hunt::{Edit, Law, breaks_always};
use tfrepro_core::outcome::{Author, CallActivity, Diagnostic, Outcome};
use tfrepro_core::plan::State;
use tfrepro_core::scenario::{Command, TerraformStep};
use tfrepro_core::source::Located;
use tfrepro_runner::{Conditions, Harness, Job, Session, Snapshot};

use super::suspect::{Sightings, type_of};

/// So many of one call, with next to no pause between them, are a loop that nothing will end.
const REPEATS_IN_A_LOOP: usize = 200;
const PAUSES_IN_A_LOOP: Duration = Duration::from_secs(20);
/// Ample for a step that ends, since a loop's pauses come to less.
const LOOP_TIMEOUT: &str = "30s";

pub struct Bench {
    pub session: Session,
    /// The steps of a scenario that would get to where the session is.
    pub script: Vec<String>,
    /// The heading and the arguments of the latest step, which is the script's last.
    latest: (&'static str, Vec<(&'static str, String)>),
    /// What the trial is about. A step acts on `targets`, or else on all.
    pub address: String,
    pub targets: Vec<String>,
    pub keeps: Vec<String>,
    /// As in "after changing x, ". It may be empty.
    pub occasion: String,
    pub seen: Sightings,
}

/// A failure that a provider reported.
pub struct Failure {
    pub error: Diagnostic,
    item: Item,
}

impl Bench {
    pub async fn open(harness: &Arc<Harness>, job: &Job, snapshot: Option<Arc<Snapshot>>) -> Result<Self> {
        let configs = &job.loaded.configs;
        let script = if snapshot.is_some() { vec![script::APPLY.to_owned()] } else { Vec::new() };
        let conditions = Conditions {
            cloud: if configs.needs_cloud { Some(CloudChoice::Moto) } else { None },
            uses_relay: job.uses_relay,
            reuses_providers: true,
            skips_time: !job.is_in_real_time,
            keeps_replies: true,
            snapshot,
            ..Conditions::default()
        };
        let opening = Session::open(harness, configs.first.clone(), job.wanted(), conditions);
        Ok(Self {
            session: Box::pin(opening).await.map_err(|not_opened| not_opened.error)?,
            script,
            latest: ("", Vec::new()),
            address: String::new(),
            targets: Vec::new(),
            keeps: Vec::new(),
            occasion: String::new(),
            seen: Sightings::default(),
        })
    }

    pub fn state(&self) -> Result<State> {
        Ok(self.session.state_file()?.map(|file| file.as_state()).unwrap_or_default())
    }

    pub fn note_unchecked(&mut self, reason: String) {
        self.seen.unchecked.push((self.address.clone(), reason));
    }

    pub async fn mutate(&mut self, edit: &Edit) -> Result<()> {
        self.script.push(edit.step());
        self.session.mutate(|config| edit.apply(config)).await
    }

    /// Adds a step to the script. Checks that are written from here on are that step's.
    pub fn write(&mut self, heading: &'static str, arguments: Vec<(&'static str, String)>) {
        self.script.push(script::step(heading, &arguments, &[]));
        self.latest = (heading, arguments);
    }

    /// `None` if the trial cannot go on, and that has been noted.
    pub async fn step(&mut self, command: Command) -> Result<Option<Outcome>> {
        let outcome = self.unjudged(command).await?;
        self.unless_broken(outcome).await
    }

    pub async fn unjudged(&mut self, command: Command) -> Result<Outcome> {
        let heading = match command {
            Command::Plan => "plan",
            Command::Apply => "apply",
            Command::Refresh => "refresh",
            Command::Destroy => "destroy",
        };
        self.write(heading, Vec::new());
        self.run(command, false).await
    }

    /// Only a plan and a refresh read the cloud first: a trial's state is fresh.
    pub async fn run(&mut self, command: Command, loads_plan: bool) -> Result<Outcome> {
        let mut step = TerraformStep::new(command);
        step.refresh = matches!(command, Command::Plan | Command::Refresh);
        step.checks_addresses = false;
        for address in &self.targets {
            step.target.push(Located::made_up(address.parse()?));
        }
        let cloud = Arc::clone(self.session.cloud());
        let clock = self.session.clock().clone();
        let skipped_before = clock.skipped();
        let loops = async {
            loop {
                tokio::time::sleep(Duration::from_secs(2)).await;
                let repeats = matches!(cloud.activity(), Some(CallActivity::Repeating { times, .. }) if times >= REPEATS_IN_A_LOOP);
                if repeats && clock.skipped() - skipped_before < PAUSES_IN_A_LOOP {
                    return;
                }
            }
        };
        let ended = tokio::select! {
            outcome = Box::pin(self.session.terraform(&step, loads_plan)) => Some(outcome?),
            () = loops => None,
        };
        let Some(outcome) = ended else {
            self.latest.1.push(("timeout", hcl::string(LOOP_TIMEOUT)));
            return self.session.cut_short().await;
        };
        // It would otherwise pass for a refusal of the trial's edit.
        let is_a_trial = !self.targets.is_empty();
        if is_a_trial && let Some(error) = outcome.diagnostics.iter().find(|error| misses_a_block(error)) {
            bail!("the trial's part of the config lacks something: {}", error.text);
        }
        Ok(outcome)
    }

    pub async fn unless_broken(&mut self, outcome: Outcome) -> Result<Option<Outcome>> {
        if outcome.ok {
            return Ok(Some(outcome));
        }
        if let Some(trouble) = outcome.troubles.first() {
            self.note_unchecked(trouble.text.clone());
            return Ok(None);
        }
        let failures = self.failures(&outcome).await?;
        let Some(breach) = failures.iter().find(|failure| breaks_always(&failure.error, &outcome)) else {
            return Ok(Some(outcome));
        };
        self.seen.suspects.push(self.suspect_of_failure(Law::Always, breach, &outcome));
        Ok(None)
    }

    /// Without Terraform's complaints about the config.
    pub async fn failures(&self, outcome: &Outcome) -> Result<Vec<Failure>> {
        let scene = self.session.examine(outcome).await?;
        let mut failures = Vec::new();
        for (index, mut error) in outcome.failures().into_iter().enumerate() {
            if error.address.is_none() {
                error.address = failed_resource(&error.text, outcome, &self.state()?);
            }
            if error.author == Author::Provider
                && let Some(item) = scene.item(&Place::Error(index), "")
            {
                failures.push(Failure { error, item: item.clone() });
            }
        }
        Ok(failures)
    }

    /// The script, with checks in its latest step.
    pub fn script_with(&self, checks: &[String]) -> String {
        let (heading, arguments) = &self.latest;
        let mut steps = self.script.clone();
        steps.pop();
        steps.push(script::step(heading, arguments, checks));
        steps.join("\n")
    }

    /// Repeats a plan that was not empty, to load it.
    pub async fn examine_plan(&mut self) -> Result<(Outcome, Scene)> {
        let outcome = self.run(Command::Plan, true).await?;
        let scene = self.session.examine(&outcome).await?;
        Ok((outcome, scene))
    }
}

/// A module whose output is missing has an "unsupported attribute".
fn misses_a_block(error: &Diagnostic) -> bool {
    ["Reference to undeclared", "Unsupported attribute"].iter().any(|start| error.text.starts_with(start))
}

/// The one of an apply's failed resources that an error without an address is likeliest to be about.
fn failed_resource(error: &str, outcome: &Outcome, state: &State) -> Option<String> {
    let letters = error.to_lowercase().replace(' ', "");
    let likeness = |address: &&String| {
        let id = state.resources.get(*address).and_then(|attributes| attributes.get("id")?.as_text().ok());
        let type_name = type_of(address);
        let (said, unsaid): (Vec<&str>, Vec<&str>) = type_name.split('_').partition(|word| letters.contains(word));
        (id.is_some_and(|id| error.contains(&format!("({id})"))), Reverse(unsaid.len()), said.len())
    };
    outcome.errored.iter().max_by_key(likeness).cloned()
}
