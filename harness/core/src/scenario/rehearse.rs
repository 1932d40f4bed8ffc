//! Plays a scenario's edits on its config in memory, to find mistakes before anything is fetched.

use std::collections::BTreeSet;

use super::{Action, Mutation, Scenario};
use crate::config::Config;
use crate::expr::Expr;
use crate::provider::ProviderSource;
use crate::source::{Located, Mistake};
use crate::value::{Fields, Value};

impl Scenario {
    /// Loads the config, and checks that everything the scenario names in it exists.
    pub fn rehearse(&self) -> Result<Config, Mistake> {
        let original = Config::load(&self.config.value).map_err(|mistake| mistake.at(&self.config.at))?;
        let mut config = original.clone();
        for var in &self.vars {
            config.set_variable(&var.key, var.value.eval(&Fields::new())?)?;
        }
        let first = config.clone();
        let mut providers: BTreeSet<_> = config.requirements()?.providers.into_keys().collect();
        // A target may be a resource that an edit has removed, and that only the state still has.
        let mut history = vec![original];
        for step in &self.steps {
            for constant in step.arguments().into_iter().filter(|argument| argument.is_constant()) {
                constant.eval(&Fields::new())?;
            }
            match &step.action {
                Action::Mutate(mutation) => {
                    let stand_in = |expr: &Expr| {
                        Ok(expr.eval(&Fields::new()).unwrap_or_else(|_| Value::unknown("is not known yet")))
                    };
                    mutation.apply(&mut config, stand_in)?;
                    providers.extend(config.requirements()?.providers.into_keys());
                    history.push(config.clone());
                }
                Action::Terraform(step) => {
                    step.replace.iter().try_for_each(|address| config.find_address(address))?;
                    for address in &step.target {
                        if !history.iter().any(|earlier| earlier.find_address(address).is_ok()) {
                            config.find_address(address)?;
                        }
                    }
                }
                _ => {}
            }
        }
        let subject = Located { value: self.subject.source.clone(), at: self.subject.name.at.clone() };
        for named in self.dependencies.iter().map(|dependency| &dependency.source).chain([&subject]) {
            if !providers.contains(&named.value) {
                let mistake = named.at.mistake(format!("the config does not use {}", named.value));
                return Err(mistake.suggest(&named.value.to_string(), providers.iter().map(ProviderSource::to_string)));
            }
        }
        Ok(first)
    }
}

impl Mutation {
    pub fn apply(
        &self,
        config: &mut Config,
        evaluate: impl Fn(&Expr) -> Result<Value, Mistake>,
    ) -> Result<(), Mistake> {
        self.unset.iter().try_for_each(|path| config.unset(path))?;
        self.set.iter().try_for_each(|edit| config.set(&edit.key, &evaluate(&edit.value)?))?;
        self.vars.iter().try_for_each(|var| config.set_variable(&var.key, evaluate(&var.value)?))
    }
}
