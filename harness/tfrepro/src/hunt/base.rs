//! The config, applied and settled: what every trial starts from. Getting there is the check `settle`.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, bail};
use itertools::Itertools;
use tfrepro_core::blame::Place;
use tfrepro_core::hunt::{Law, Signature, Subject, breaks_always, is_refused_by_the_sdk, script};
use tfrepro_core::outcome::{Call, Outcome};
use tfrepro_core::plan::State;
use tfrepro_core::scenario::Command;
use tfrepro_core::schema::Schema;
use tfrepro_core::state_file::{StateFile, Stored};
use tfrepro_runner::{Event, Job, Snapshot};
use tokio::sync::OnceCell;

use super::bench::Bench;
use super::confirm::Court;
use super::ground::Ground;
use super::suspect::{Standing, type_of};
use super::trials::Sign;
use crate::package::{Assets, Unpacked};

/// Each leaves out what failed in the one before.
const MOST_ROUNDS: usize = 6;

pub struct Base<'a> {
    pub ground: Ground<'a>,
    pub job: Job,
    pub snapshot: Arc<Snapshot>,
    pub state: State,
    pub schema: Arc<Schema>,
    pub subjects: Vec<Subject>,
    /// For each subject, the reads that tell whether it exists.
    pub signs: Vec<OnceCell<Vec<Sign>>>,
    /// For each subject, what the cloud holds of it.
    pub readings: Vec<OnceCell<Vec<Call>>>,
    /// Where its own writes break the API model, which may be stricter than AWS.
    pub invalid_writes: Vec<String>,
    /// The calls of the last plan.
    pub reads: Vec<Call>,
    /// The addresses and attributes that never settle, whatever a trial does.
    noise: BTreeSet<(String, String)>,
    /// It holds the replies to `reads`, and knows the API model.
    pub bench: Bench,
    _files: Unpacked,
}

/// How far one round got.
enum Round {
    Settled { reads: Vec<Call>, noise: BTreeSet<(String, String)> },
    Failed(Box<Outcome>),
}

impl<'a> Base<'a> {
    /// `None` if no part of the config can be applied.
    pub async fn apply(mut ground: Ground<'a>, court: &Court<'_>) -> Result<Option<Self>> {
        let runner = ground.request.runner;
        for round in 0..MOST_ROUNDS {
            let files = match ground.load(ground.whole())? {
                Ok(files) => files,
                Err(_) if round > 0 => break,
                Err(mistake) => bail!("nothing of it can be hunted: {}", mistake.message),
            };
            let job = ground.request.job(&files.loaded, &ground.quarry.version);
            let mut bench = Bench::open(&runner.harness, &job, None).await?;
            let listen = |event: Event<'_>| {
                if let Event::RealTime(line) | Event::Warning(line) = event {
                    runner.live.line(line);
                }
            };
            bench.session.mention_warnings(&listen);
            bench.session.mention_real_time(&listen);
            let played = settle(&mut bench).await?;
            let schema = bench.session.known_schema().await;
            ground.add_secrets(&bench.session.config().secrets(&schema));
            if let Some(state) = bench.session.state_file()? {
                ground.add_secrets(&state.secrets(&schema));
            }

            match played {
                Round::Settled { reads, noise } => {
                    // A service's first own call is slow, and no fork need then make it.
                    for read in
                        reads.iter().filter(|call| call.is_look_up()).unique_by(|call| (&call.service, &call.region))
                    {
                        let _ = bench.session.repeat(read).await;
                    }
                    let invalid_writes = bench.session.cloud().invalid_writes().await?;
                    let snapshot = Arc::new(bench.session.snapshot().await?);
                    let state = bench.state()?;
                    court.judge_base(&ground, std::mem::take(&mut bench.seen)).await?;
                    if state.resources.is_empty() {
                        break;
                    }
                    let stored = snapshot.state.iter();
                    let subjects =
                        stored.flat_map(|state| Subject::all_in(state, &ground.quarry.provider)).collect_vec();
                    let readings = subjects.iter().map(|_| OnceCell::new()).collect();
                    let signs = subjects.iter().map(|_| OnceCell::new()).collect();
                    return Ok(Some(Self {
                        ground,
                        job,
                        snapshot,
                        state,
                        schema,
                        subjects,
                        signs,
                        readings,
                        invalid_writes,
                        reads,
                        noise,
                        bench,
                        _files: files,
                    }));
                }
                Round::Failed(outcome) if ground.lacks_files && outcome.complaint().is_some() => {
                    ground.copy(Assets::All).await?;
                }
                Round::Failed(outcome) => {
                    let failed = note_failures(&mut bench, &outcome).await?;
                    court.judge_base(&ground, bench.seen).await?;
                    if !ground.leave_out(&failed)? {
                        break;
                    }
                }
            }
        }
        court.findings.note_unseen(ground.quarry, "no part of it could be applied");
        Ok(None)
    }

    pub fn is_noise(&self, address: &str, attribute: &str) -> bool {
        self.noise.contains(&(address.to_owned(), attribute.to_owned()))
    }

    pub fn dependents_of<'b>(&'b self, subject: &'b Subject) -> impl Iterator<Item = &'b Subject> {
        self.subjects.iter().filter(|other| other.depends_on(subject))
    }

    /// The subject, what depends on it, `needs`, and all that these refer to.
    /// Terraform loads a whole config even for one target, so with more a trial would slow down as the config grows.
    pub fn config_around(&self, subject: &Subject, needs: &[String]) -> Result<Unpacked> {
        let own = subject.block.to_string();
        let stored = self.snapshot.state.iter().flat_map(StateFile::managed);
        let dependents = stored.filter(|stored| stored.dependencies().contains(own.as_str()));
        let mut blocks = Vec::from_iter(dependents.map(Stored::block_address));
        blocks.push(own);
        blocks.extend_from_slice(needs);
        Ok(self.ground.load(self.ground.only(&blocks)?)??)
    }

    /// A fork, whose steps act on the subject and on what depends on it.
    pub async fn fork(&self, subject: &Subject, config: &Unpacked) -> Result<Bench> {
        let request = self.ground.request;
        let job = request.job(&config.loaded, &self.ground.quarry.version);
        let mut bench = Bench::open(&request.runner.harness, &job, Some(Arc::clone(&self.snapshot))).await?;
        bench.address = subject.address.clone();
        bench.targets = vec![subject.address.clone()];
        bench.targets.extend(self.dependents_of(subject).map(|dependent| dependent.address.clone()));
        Ok(bench)
    }
}

async fn settle(bench: &mut Bench) -> Result<Round> {
    let mut reads = Vec::new();
    let mut noise = BTreeSet::new();
    for command in [Command::Apply, Command::Plan, Command::Refresh, Command::Plan] {
        let outcome = bench.unjudged(command).await?;
        if !outcome.ok {
            return Ok(Round::Failed(Box::new(outcome)));
        }
        if command != Command::Plan {
            continue;
        }
        if !outcome.actions.is_empty() {
            let examined = bench.examine_plan().await?;
            for address in outcome.actions.keys() {
                let is_known = |attribute: &str| noise.contains(&(address.clone(), attribute.to_owned()));
                let suspect = bench.suspect_of_change(Law::Settle, address, &examined, is_known);
                bench.seen.suspects.extend(suspect);
            }
            for item in examined.1.items() {
                if let Place::Change(address) = &item.place {
                    noise.insert((address.clone(), item.attribute.clone()));
                }
            }
        }
        // The first plan is no part of what leads to the second.
        bench.script.pop();
        reads = outcome.calls;
    }
    Ok(Round::Settled { reads, noise })
}

/// Returns the addresses to go on without.
async fn note_failures(bench: &mut Bench, outcome: &Outcome) -> Result<Vec<String>> {
    if outcome.troubles.is_empty() {
        for failure in bench.failures(outcome).await? {
            let is_breach = breaks_always(&failure.error, outcome);
            let mut suspect =
                bench.suspect_of_failure(if is_breach { Law::Always } else { Law::Settle }, &failure, outcome);
            let is_of_the_apply = bench.script.len() == 1;
            if is_of_the_apply && is_refused_by_the_sdk(&failure.error) {
                // The config lacks something that the API requires, so a fix would refuse it sooner.
                let symptom = Signature::of(&failure.error.text, &outcome.calls).as_symptom();
                let check =
                    script::expect(&format!("can(regex(\"(?i)required|missing\", error)) && !({symptom})"), &symptom);
                suspect.title = format!("{} must refuse a config that it cannot send", type_of(&suspect.address));
                suspect.scripts = vec![script::step("apply", &[("fails", "true".to_owned())], &[check])];
            } else if is_of_the_apply && !is_breach {
                suspect.standing = Standing::Arguable;
            }
            bench.seen.suspects.push(suspect);
        }
    }

    let config = bench.session.config();
    let mut failed = Vec::new();
    for error in &outcome.diagnostics {
        let addresses = match &error.address {
            Some(address) => vec![address.clone()],
            None => config.block_of(error).map(|block| config.addresses_of_block(&block)).unwrap_or_default(),
        };
        let reason = match outcome.troubles.first() {
            Some(trouble) if outcome.was_stopped => &trouble.text,
            _ => &error.text,
        };
        failed.extend(addresses.into_iter().map(|address| (address, reason.clone())));
    }
    if failed.is_empty() {
        let reason = Signature::of(&outcome.error, &[]).words;
        failed.extend(outcome.errored.iter().map(|address| (address.clone(), reason.clone())));
    }
    if failed.is_empty() {
        let reason = outcome.troubles.first().map_or(&outcome.error, |trouble| &trouble.text);
        bench.note_unchecked(if outcome.timed_out {
            "it did not end".to_owned()
        } else {
            Signature::of(reason, &[]).words
        });
    }
    for (address, reason) in &failed {
        let reason = reason.lines().next().unwrap_or_default();
        bench.seen.unchecked.push((address.clone(), format!("left out with all that refers to it: {reason}")));
    }
    Ok(failed.into_iter().map(|(address, _)| address).collect())
}
