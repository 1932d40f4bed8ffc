//! The steps of a scenario file.

use std::sync::Arc;

use hcl_edit::structure::{Block, Body};

use super::arguments::{Arguments, Grammar, count, duration, flag, parsed, text};
use super::names::{Names, Yield};
use super::{
    Action, CallStep, Check, Command, DEFAULT_TIMEOUT, FaultStep, Mutation, OperationName, Step, TerraformStep,
};
use crate::source::{Mistake, Source};
use crate::value::Value;

pub(super) const KEYWORDS: &[&str] = &["plan", "apply", "refresh", "destroy", "mutate", "call", "fault", "quirk"];
const STEP_LIMIT: usize = 1000;

type ParseAction = fn(&Arguments<'_>, &Names) -> Result<Action, Mistake>;

struct Kind {
    arguments: &'static [&'static str],
    unsupported: &'static [&'static str],
    yields: Yield,
    parse: ParseAction,
}

fn kind(keyword: &str) -> Option<Kind> {
    let kind = |arguments, yields, parse| Kind { arguments, unsupported: &[], yields, parse };
    const PLANNING: &[&str] = &["refresh", "target", "replace", "timeout", "fails"];
    Some(match keyword {
        "plan" => kind(PLANNING, Yield::Plan, |arguments, _| terraform(arguments, Command::Plan)),
        "apply" => kind(PLANNING, Yield::Plan, |arguments, _| terraform(arguments, Command::Apply)),
        "refresh" => {
            kind(&["target", "timeout", "fails"], Yield::Plan, |arguments, _| terraform(arguments, Command::Refresh))
        }
        "destroy" => kind(&["refresh", "target", "timeout", "fails"], Yield::Plan, |arguments, _| {
            terraform(arguments, Command::Destroy)
        }),
        "mutate" => Kind {
            unsupported: &["set_expr", "overlay", "provider"],
            ..kind(&["vars", "set", "unset"], Yield::Nothing, mutate)
        },
        "call" => kind(&["service", "operation", "input", "region", "fails"], Yield::Reply, call),
        "fault" => Kind {
            unsupported: &["reply", "edit", "after", "lasts", "region"],
            ..kind(
                &["service", "operation", "when", "error", "message", "status", "times", "optional"],
                Yield::Nothing,
                fault,
            )
        },
        "quirk" => kind(&[], Yield::Nothing, quirk),
        _ => return None,
    })
}

pub(super) fn parse(source: &Arc<Source>, body: &Body) -> Result<Vec<Step>, Vec<Mistake>> {
    let blocks: Vec<_> = body.blocks().filter_map(|block| Some((block, kind(&block.ident)?))).collect();
    if let Some((block, _)) = blocks.get(STEP_LIMIT) {
        let message = format!("a scenario has at most {STEP_LIMIT} steps");
        return Err(vec![source.locate(&block.ident).mistake(message).help("split it into several files")]);
    }
    let mut names = Names::default();
    let (mut steps, mut mistakes) = (Vec::new(), Vec::new());
    for (block, kind) in blocks {
        match step(source, block, &kind, &names) {
            Ok(step) => steps.push(step),
            Err(mistake) => mistakes.push(mistake),
        }
        if let Some(label) = block.labels.first() {
            names.add_step(label, kind.yields);
        }
    }
    if mistakes.is_empty() && !body.blocks().any(|block| block.body.has_blocks("expect")) {
        let mistake = source.at(0..0).mistake("the scenario has no `expect`, so it can give no verdict");
        mistakes.push(mistake.help("add `expect { that = … }` to the step where the bug shows"));
    }
    if mistakes.is_empty() { Ok(steps) } else { Err(mistakes) }
}

fn step(source: &Arc<Source>, block: &Block, kind: &Kind, names: &Names) -> Result<Step, Mistake> {
    let blocks: &[&str] = if matches!(kind.yields, Yield::Nothing) { &[] } else { &["require", "expect"] };
    let arguments = Arguments::of_block(
        source,
        block,
        &Grammar { arguments: kind.arguments, blocks, unsupported: kind.unsupported },
    )?;
    let label = arguments.label.clone();
    if let Some(repeated) = label.as_ref().filter(|label| names.has_label(&label.value)) {
        return Err(repeated.at.mistake("an earlier step has this label").help("rename one of them"));
    }
    let in_checks = names.in_checks(kind.yields);
    Ok(Step {
        label: label.map(|label| label.value),
        action: (kind.parse)(&arguments, names)?,
        fails: arguments.value("fails", flag)?.unwrap_or(false),
        checks: block.body.blocks().map(|check| Check::parse(source, check, &in_checks)).collect::<Result<_, _>>()?,
        keyword: arguments.owner,
    })
}

fn terraform(arguments: &Arguments<'_>, command: Command) -> Result<Action, Mistake> {
    Ok(Action::Terraform(TerraformStep {
        command,
        refresh: arguments.value("refresh", flag)?.unwrap_or(true),
        target: arguments.list("target", parsed)?,
        replace: arguments.list("replace", parsed)?,
        timeout: arguments.value("timeout", duration)?.unwrap_or(DEFAULT_TIMEOUT),
    }))
}

fn mutate(arguments: &Arguments<'_>, names: &Names) -> Result<Action, Mistake> {
    let names = names.in_arguments();
    let mutation = Mutation {
        vars: arguments.assignments("vars", &names, text)?,
        set: arguments.assignments("set", &names, parsed)?,
        unset: arguments.list("unset", parsed)?,
    };
    if mutation.vars.is_empty() && mutation.set.is_empty() && mutation.unset.is_empty() {
        return Err(arguments.owner.mistake("this `mutate` changes nothing").help("give it `vars`, `set` or `unset`"));
    }
    Ok(Action::Mutate(mutation))
}

fn quirk(arguments: &Arguments<'_>, _: &Names) -> Result<Action, Mistake> {
    let unnamed = || arguments.owner.mistake("`quirk` needs a name").help("write `quirk \"NAME\" {}`");
    arguments.label.clone().map(Action::Quirk).ok_or_else(unnamed)
}

fn operation_name(arguments: &Arguments<'_>) -> Result<OperationName, Mistake> {
    Ok(OperationName {
        service: arguments.required("service", text)?,
        operation: arguments.required("operation", text)?,
    })
}

fn call(arguments: &Arguments<'_>, names: &Names) -> Result<Action, Mistake> {
    let names = names.in_arguments();
    Ok(Action::Call(CallStep {
        name: operation_name(arguments)?,
        input: arguments.expr("input", &names)?,
        region: arguments.expr("region", &names)?,
    }))
}

fn fault(arguments: &Arguments<'_>, names: &Names) -> Result<Action, Mistake> {
    Ok(Action::Fault(Arc::new(FaultStep {
        name: operation_name(arguments)?,
        when: arguments.expr("when", &names.in_fault_condition())?,
        error: arguments.required("error", error_code)?.value,
        message: arguments.value("message", text)?,
        status: arguments.value("status", error_status)?,
        times: arguments.value("times", count)?,
        optional: arguments.value("optional", flag)?.unwrap_or(false),
    })))
}

/// The code travels in a header, where free text cannot.
fn error_code(value: &Value) -> Result<String, Mistake> {
    let code = text(value)?;
    if code.is_empty() || !code.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c)) {
        return Err(Mistake::new(value.is_not("an AWS error code"))
            .help("write a code such as \"AccessDenied\", and put the text in `message`"));
    }
    Ok(code)
}

fn error_status(value: &Value) -> Result<u16, Mistake> {
    let status = value.as_index().ok().filter(|status| (400..600).contains(status));
    status
        .map(|status| status as u16)
        .ok_or_else(|| Mistake::new(value.is_not("an HTTP error status, from 400 to 599")))
}
