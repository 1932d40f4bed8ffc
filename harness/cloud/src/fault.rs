//! Which of the provider's calls get something other than the service's answer.

use std::sync::Arc;

use tfrepro_core::outcome::Call;
use tfrepro_core::scenario::FaultStep;
use tfrepro_core::source::Mistake;
use tfrepro_core::value::Fields;

use crate::Operation;

pub struct Fault {
    pub(crate) step: Arc<FaultStep>,
    operation: Operation,
    /// What `when` sees besides the call.
    names: Fields,
    fired: usize,
    unevaluated: Option<Mistake>,
}

impl Fault {
    pub fn new(step: Arc<FaultStep>, operation: Operation, names: Fields) -> Self {
        Self { step, operation, names, fired: 0, unevaluated: None }
    }

    /// Whether the fault takes this call, which then counts against `times`.
    pub(crate) fn claims(&mut self, call: &Call) -> bool {
        let same_operation = call.service.as_ref() == Some(&self.operation.service)
            && call.operation.as_ref() == Some(&self.operation.operation);
        let claimed =
            same_operation && self.step.times.is_none_or(|times| self.fired < times) && self.condition_holds(call);
        self.fired += usize::from(claimed);
        claimed
    }

    fn condition_holds(&mut self, call: &Call) -> bool {
        let Some(when) = &self.step.when else { return true };
        self.names.extend([("input".to_owned(), call.input.clone()), ("region".to_owned(), (&call.region).into())]);
        let truth = when.eval(&self.names).and_then(|value| value.as_bool().map_err(Mistake::new));
        truth.unwrap_or_else(|mistake| {
            self.unevaluated = Some(mistake);
            false
        })
    }

    /// `optional` excuses a call that never came, not a `when` that could not be evaluated.
    pub(crate) fn complaint(&self) -> Option<String> {
        let never =
            format!("the fault on {} (line {}) never fired", self.operation, self.step.name.operation.at.line());
        match &self.unevaluated {
            _ if self.fired > 0 => None,
            Some(mistake) => Some(format!(
                "{never}, and its `when` could not be evaluated: {}",
                Mistake { at: None, ..mistake.clone() }
            )),
            None => (!self.step.optional).then_some(never),
        }
    }
}
