//! The trials, a module for each check.

mod edit;
mod import;
mod leftovers;
mod unknown;
mod vanish;

use anyhow::Result;
use tfrepro_cloud::Operation;
use tfrepro_core::hunt::readings::{mentions, reads_about, texts};
use tfrepro_core::hunt::script::Naming;
use tfrepro_core::hunt::{Kind, Law, Subject};
use tfrepro_core::outcome::{Call, Outcome};
use tfrepro_core::plan::State;
use tfrepro_core::scenario::Command;
use tfrepro_core::value::Value;

pub use self::leftovers::Sign;
use super::base::Base;
use super::bench::{Bench, Failure};
use super::schedule::{Trial, TrialKind};
use super::suspect::{Sightings, Suspect};
use crate::package::Unpacked;

/// A trial that is under way.
struct Play<'a> {
    base: &'a Base<'a>,
    /// The subject's place among the base's.
    place: usize,
    subject: &'a Subject,
    /// What the base holds of it.
    first: &'a [Call],
    bench: Bench,
    _config: Unpacked,
}

/// The subject after an apply.
struct Stage {
    /// That apply's place in the script.
    step: usize,
    state: State,
    /// What the cloud holds of it.
    reads: Vec<Call>,
}

pub async fn play(base: &Base<'_>, trial: &Trial) -> Result<Sightings> {
    let needs = match &trial.kind {
        TrialKind::Edit(edit) => &edit.needs[..],
        _ => &[],
    };
    let mut play = Play::start(base, trial.subject, needs).await?;
    play.bench.occasion = format!("after {}", trial.words());
    match &trial.kind {
        TrialKind::Import => Box::pin(play.import()).await?,
        TrialKind::ImportByArn => Box::pin(play.import_by_arn()).await?,
        TrialKind::Vanish => Box::pin(play.vanish()).await?,
        TrialKind::Edit(edit) => Box::pin(play.edit(edit)).await?,
        TrialKind::Unknown(edit) => Box::pin(play.unknown(edit)).await?,
    }
    play.weigh_invalid_writes(trial).await?;
    if matches!(&trial.kind, TrialKind::Edit(edit) if edit.leaves_block_empty) {
        for suspect in play.bench.seen.suspects.iter_mut().filter(|suspect| suspect.law != Law::Always) {
            suspect.doubt.get_or_insert("the block may need something that its schema does not require".to_owned());
        }
    }
    Ok(play.bench.seen)
}

/// Repeats the provider's reads of a resource as `call` steps would. A read that has asked for a part is made for the whole.
async fn observe(bench: &mut Bench, calls: &[Call], names: &[String]) -> Result<Vec<Call>> {
    let mut reads = Vec::new();
    for read in reads_about(calls, names) {
        let Some(operation) = Operation::of(&read) else { continue };
        // One that botocore cannot repeat tells nothing.
        let Ok(Outcome { result: Some(reply), .. }) = bench.session.repeat(&read).await else { continue };
        let mut read = Call { reply, ..read };
        let required = bench.session.cloud().required_members(&operation).await?;
        let given = read.input.as_object().into_iter().flatten().filter(|(name, _)| required.contains(name));
        let bare = Call { input: Value::object(given.map(|(name, value)| (name, value.clone()))), ..read.clone() };
        if bare.input != read.input
            && mentions(&bare.input, names)
            && let Some(reply) = bench.session.repeat(&bare).await?.result
            && texts(&reply).is_superset(&texts(&read.reply))
        {
            read = Call { reply, ..bare };
        }
        reads.push(read);
    }
    Ok(reads)
}

impl<'a> Play<'a> {
    /// `needs` are the blocks that an edit will refer to.
    async fn start(base: &'a Base<'a>, place: usize, needs: &[String]) -> Result<Self> {
        let subject = &base.subjects[place];
        let config = base.config_around(subject, needs)?;
        let mut bench = base.fork(subject, &config).await?;
        let names = subject.names(&subject.attributes);
        let first = base.readings[place].get_or_try_init(|| observe(&mut bench, &base.reads, &names)).await?;
        Ok(Self { base, place, subject, first, bench, _config: config })
    }

    /// The emulator takes much that AWS refuses, and what follows from that is no finding.
    async fn weigh_invalid_writes(&mut self, trial: &Trial) -> Result<()> {
        if self.bench.seen.suspects.is_empty() {
            return Ok(());
        }
        let invalid = self.bench.session.cloud().invalid_writes().await?;
        let Some(write) = invalid.iter().find(|write| !self.base.invalid_writes.contains(write)) else { return Ok(()) };
        let suspects = std::mem::take(&mut self.bench.seen.suspects);
        let is_made_up = matches!(&trial.kind, TrialKind::Edit(edit) if edit.kind != Kind::Remove);
        if !is_made_up {
            let reason = format!("the emulator took a value of {write} that the API model does not allow");
            self.bench.seen.suspects = suspects.into_iter().map(|suspect| suspect.or_doubted(reason.clone())).collect();
        }
        Ok(())
    }

    fn report(&mut self, suspect: Suspect) {
        self.bench.seen.suspects.push(suspect);
    }

    fn attributes_in<'s>(&self, state: &'s State) -> &'s Value {
        state.resources.get(&self.subject.address).unwrap_or(&Value::Null)
    }

    fn names_in(&self, state: &State) -> Vec<String> {
        self.subject.names(self.attributes_in(state))
    }

    fn first_stage(&self) -> Stage {
        Stage { step: 0, state: self.base.state.clone(), reads: self.first.to_vec() }
    }

    /// The arguments of a `call` step, for a call that was made with the ids in `state`.
    fn spell(&self, call: &Call, state_name: &str, state: &State) -> Vec<(&'static str, String)> {
        let mut addresses = vec![self.subject.address.clone()];
        addresses.extend(self.bench.keeps.iter().cloned());
        let needed = self.base.subjects.iter().filter(|other| self.subject.depends_on(other));
        addresses.extend(needed.map(|other| other.address.clone()));
        Naming { state_name, state, addresses: &addresses }.arguments_of(call)
    }

    fn action_in<'o>(&self, outcome: &'o Outcome) -> &'o str {
        outcome.actions.get(&self.subject.address).map_or("no-op", String::as_str)
    }

    async fn own_failure(&self, outcome: &Outcome) -> Result<Option<Failure>> {
        let failures = self.bench.failures(outcome).await?;
        Ok(failures.into_iter().find(|failure| failure.error.address.as_ref() == Some(&self.subject.address)))
    }

    /// Plans after an apply. `None` unless the subject has settled.
    async fn settle(&mut self, law: Law) -> Result<Option<Stage>> {
        let step = self.bench.script.len() - 1;
        let Some(outcome) = self.bench.step(Command::Plan).await? else { return Ok(None) };
        if !outcome.ok {
            if let Some(failure) = self.own_failure(&outcome).await? {
                self.report(self.bench.suspect_of_failure(law, &failure, &outcome));
            }
            return Ok(None);
        }
        // A dependent may have lost what it had made in a resource that was replaced, which is no provider's fault.
        if self.action_in(&outcome) != "no-op" {
            let examined = self.bench.examine_plan().await?;
            let address = &self.subject.address;
            let is_noise = |attribute: &str| self.base.is_noise(address, attribute);
            if let Some(suspect) = self.bench.suspect_of_change(law, address, &examined, is_noise) {
                self.report(suspect);
                return Ok(None);
            }
        }
        self.bench.script.pop();
        let state = self.bench.state()?;
        let names = self.names_in(&state);
        let reads = observe(&mut self.bench, &outcome.calls, &names).await?;
        Ok(Some(Stage { step, state, reads }))
    }
}
