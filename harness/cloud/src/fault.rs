//! Which of the provider's calls get something other than the service's answer.

use std::sync::Arc;
use std::time::Instant;

use serde_json::{Value as Json, json};
use tfrepro_core::outcome::Call;
use tfrepro_core::path::Segment;
use tfrepro_core::scenario::{Effect, FaultStep};
use tfrepro_core::source::Mistake;
use tfrepro_core::value::Fields;

use crate::Operation;
use crate::upstream::AwsError;

pub struct Fault {
    step: Arc<FaultStep>,
    operation: Operation,
    after: Option<Operation>,
    /// What its expressions see besides the call.
    names: Fields,
    /// When `lasts` began: at the latest `after` call or, without one, at the first match.
    since: Option<Instant>,
    passed: usize,
    fired: usize,
    /// Why it last could not do its job.
    hindrance: Option<String>,
}

/// A fault's effect on one call.
pub enum Injection {
    Error(AwsError, Option<u16>),
    Reply(Json),
    /// Pairs of a path, as a list of names and indexes, and a value.
    Edit(Vec<Json>),
}

impl Fault {
    pub(crate) fn new(step: Arc<FaultStep>, operation: Operation, after: Option<Operation>, names: Fields) -> Self {
        Self { step, operation, after, names, since: None, passed: 0, fired: 0, hindrance: None }
    }

    pub(crate) fn line(&self) -> usize {
        self.step.name.operation.at.line()
    }

    /// Sees every call once it is answered.
    pub(crate) fn observe(&mut self, call: &Call) {
        if call.error.is_empty() && self.after.as_ref().is_some_and(|after| after.is(call)) {
            self.since = Some(Instant::now());
        }
    }

    /// What to do to this call, which then counts against `times`.
    pub(crate) fn claim(&mut self, call: &Call) -> Option<Injection> {
        let in_region = self.step.region.as_ref().is_none_or(|region| *region == call.region);
        let is_armed =
            (self.after.is_none() || self.since.is_some()) && self.step.times.is_none_or(|times| self.fired < times);
        if !(self.operation.is(call) && in_region && is_armed) {
            return None;
        }
        self.names.extend([("input".to_owned(), call.input.clone()), ("region".to_owned(), (&call.region).into())]);
        let injection = self.injection().unwrap_or_else(|mistake| {
            self.hindrance =
                Some(format!("an expression of it could not be evaluated: {}", Mistake { at: None, ..mistake }));
            None
        })?;
        if self.passed < self.step.pass {
            self.passed += 1;
            return None;
        }
        let since = *self.since.get_or_insert_with(Instant::now);
        let is_on = self.step.lasts.is_none_or(|lasts| since.elapsed() < lasts);
        self.fired += usize::from(is_on);
        is_on.then_some(injection)
    }

    /// `None` if `when` is false.
    fn injection(&self) -> Result<Option<Injection>, Mistake> {
        if let Some(when) = &self.step.when
            && !when.eval(&self.names)?.as_bool().map_err(Mistake::new)?
        {
            return Ok(None);
        }
        Ok(Some(match &self.step.effect {
            Effect::Error { code, message, status } => {
                let message = message.clone().unwrap_or_else(|| "a fault in the scenario refused this call".to_owned());
                Injection::Error(AwsError { code: code.clone(), message }, *status)
            }
            Effect::Reply(reply) => Injection::Reply(reply.eval(&self.names)?.to_json()),
            Effect::Edit(edits) => {
                let step = |segment: &Segment| {
                    if let Segment::Index(index) = segment { json!(index) } else { json!(segment.name()) }
                };
                let pairs = edits.iter().map(|edit| {
                    Ok(json!([
                        edit.key.value.0.iter().map(step).collect::<Json>(),
                        edit.value.eval(&self.names)?.to_json()
                    ]))
                });
                Injection::Edit(pairs.collect::<Result<_, Mistake>>()?)
            }
        }))
    }

    /// Takes back a claim whose effect could not be had.
    pub(crate) fn misfired(&mut self, reason: String) {
        self.fired -= 1;
        self.hindrance = Some(reason);
    }

    /// `optional` excuses a call that never came, not a fault that could not do its job.
    pub(crate) fn complaint(&self) -> Option<String> {
        let never = format!("the fault on {} (line {}) never fired", self.operation, self.line());
        match &self.hindrance {
            _ if self.fired > 0 => None,
            Some(hindrance) => Some(format!("{never}, and {hindrance}")),
            None => (!self.step.optional).then_some(never),
        }
    }
}
