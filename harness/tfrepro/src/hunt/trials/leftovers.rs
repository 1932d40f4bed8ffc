//! Whether a destroy has left something, going by what the base's own destroy does to the provider's reads.

use anyhow::Result;
use tfrepro_core::hcl;
use tfrepro_core::hunt::Law;
use tfrepro_core::hunt::readings::{mentions, writes};
use tfrepro_core::hunt::script::{self, expect};
use tfrepro_core::outcome::{Call, Outcome};
use tfrepro_core::scenario::Command;
use tfrepro_core::value::Value;

use super::{Play, Stage};
use crate::hunt::suspect::Suspect;

/// A read that shows a resource only while it exists.
#[derive(Clone)]
pub struct Sign {
    name: String,
    /// Otherwise its reply no longer names the resource.
    fails_afterwards: bool,
}

pub(super) struct Removal {
    pub signs: Vec<Sign>,
    /// Whether any read gives another answer.
    pub shows: bool,
}

impl Play<'_> {
    /// Repeats the base's reads, after its destroy.
    pub(super) async fn look_at_removal(&mut self) -> Result<Removal> {
        let stage = self.first_stage();
        let names = self.names_in(&stage.state);
        let mut removal = Removal { signs: Vec::new(), shows: false };
        for read in &stage.reads {
            let again = self.bench.session.repeat(read).await?;
            let reply = again.result.unwrap_or(Value::Null);
            removal.shows |= reply != read.reply;
            if !again.ok || (mentions(&read.reply, &names) && !mentions(&reply, &names)) {
                removal.signs.push(Sign { name: read.name(), fails_afterwards: !again.ok });
            }
        }
        Ok(removal)
    }

    async fn signs(&self) -> Result<Vec<Sign>> {
        let learn = async || {
            let mut other = Play::start(self.base, self.place, &[]).await?;
            let is_destroyed = other.bench.run(Command::Destroy, false).await?.ok;
            anyhow::Ok(if is_destroyed { other.look_at_removal().await?.signs } else { Vec::new() })
        };
        Ok(self.base.signs[self.place].get_or_try_init(|| Box::pin(learn())).await?.clone())
    }

    /// Returns whether the subject is gone, as it was at each of the stages.
    pub(super) async fn destroy(&mut self, stages: &[&Stage]) -> Result<bool> {
        let Some(outcome) = self.bench.step(Command::Destroy).await? else { return Ok(false) };
        // The edit may have protected it from deletion, or told the provider to leave it.
        if !outcome.ok {
            return Ok(false);
        }
        if writes(&outcome.calls).is_empty() {
            return Ok(outcome.calls.is_empty());
        }
        self.is_gone(stages, &outcome).await
    }

    pub(super) async fn is_gone(&mut self, stages: &[&Stage], destroy: &Outcome) -> Result<bool> {
        let signs = self.signs().await?;
        for stage in stages {
            let names = self.names_in(&stage.state);
            for read in &stage.reads {
                let Some(sign) = signs.iter().find(|sign| sign.name == read.name()) else { continue };
                let Some(reply) = self.bench.session.repeat(read).await?.result else { continue };
                if sign.fails_afterwards || mentions(&reply, &names) {
                    self.report(self.suspect_of_leftover(stage, read, sign.fails_afterwards, destroy));
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    pub(super) fn suspect_of_leftover(
        &self,
        stage: &Stage,
        read: &Call,
        must_fail: bool,
        destroy: &Outcome,
    ) -> Suspect {
        let mut steps = self.bench.script.clone();
        steps[stage.step] = script::step("apply \"made\"", &[], &[]);
        let mut arguments = self.spell(read, "steps.made.state", &stage.state);
        let check = if must_fail {
            arguments.push(("fails", "true".to_owned()));
            expect("!ok", "ok")
        } else {
            let named =
                format!("strcontains(jsonencode(result), steps.made.state[{}].id)", hcl::string(&self.subject.address));
            expect(&format!("!{named}"), &named)
        };
        steps.push(script::step("call", &arguments, &[check]));
        let seen = format!("{} still finds it after the destroy", read.name());
        let suspect = self.bench.suspect(Law::Always, &self.subject.address, "left", "leave nothing behind", &seen);
        let suspect = Suspect { scripts: vec![steps.join("\n")], ..suspect };

        let names = self.names_in(&stage.state);
        match writes(&destroy.calls).into_iter().rfind(|write| write.error.is_empty() && mentions(&write.input, &names))
        {
            Some(write) => suspect.or_doubted(format!("{} succeeded, so the emulator may have kept it", write.name())),
            None => suspect,
        }
    }
}
