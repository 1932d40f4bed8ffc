//! Progress on standard error: a line for each step and each download, animated on a terminal.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use tfrepro_core::verdict::Ruling;
use tfrepro_toolchain::{Fetch, FetchState, Progress};

use super::{BAD, FAINT, GOOD, HEADING, NOTABLE, plural, to_stderr};
use crate::run::{Event, Job, StepResult};

#[derive(Default)]
pub struct Live {
    bars: MultiProgress,
    downloads: Mutex<HashMap<String, ProgressBar>>,
}

impl Live {
    pub fn progress(self: &Arc<Self>) -> Progress {
        let live = Arc::clone(self);
        Arc::new(move |fetch| live.download(fetch))
    }

    /// Announces a run, and returns the listener for its events.
    pub fn follow(&self, job: &Job) -> impl Fn(Event<'_>) + Sync {
        let scenario = &job.loaded.scenario;
        self.line(&format!(
            "{HEADING}{} on {} {}{HEADING:#}",
            job.loaded.path().display(),
            scenario.subject.name.value,
            job.provider
        ));
        let width = scenario.steps.iter().map(|step| step.name().chars().count()).max().unwrap_or(0);
        let spinner = self.spinner("preparing");
        move |event| match event {
            Event::StepStarted(name) => {
                spinner.reset_elapsed();
                spinner.set_message(name.to_owned());
            }
            Event::StepEnded(step) => self.line(&step_line(step, width)),
        }
    }

    fn line(&self, text: &str) {
        self.bars.suspend(|| to_stderr(&format!("{text}\n")));
    }

    /// Clears itself when dropped.
    fn spinner(&self, message: &str) -> ProgressBar {
        let bar = self.bars.add(
            ProgressBar::new_spinner()
                .with_style(style("  {spinner} {msg} {elapsed}"))
                .with_message(message.to_owned()),
        );
        bar.enable_steady_tick(Duration::from_millis(120));
        bar
    }

    fn download(&self, Fetch { what, state }: Fetch) {
        let mut downloads = self.downloads.lock().unwrap_or_else(PoisonError::into_inner);
        match (state, downloads.get(&what)) {
            (FetchState::Started, _) => {
                self.line(&format!("  {FAINT}fetching {what}{FAINT:#}"));
                downloads.insert(what.clone(), self.spinner(&what));
            }
            (FetchState::Received { bytes, total }, Some(bar)) => {
                if let (None, Some(total)) = (bar.length(), total) {
                    bar.set_length(total);
                    bar.set_style(style("  {spinner} {msg} {bar:24} {decimal_bytes} of {decimal_total_bytes}"));
                }
                bar.set_position(bytes);
            }
            _ => drop(downloads.remove(&what)),
        }
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner())
}

fn step_line(step: &StepResult, width: usize) -> String {
    let (style, status) = match step.ruling {
        Ruling::Clear => (GOOD, "ok"),
        Ruling::Symptom => (NOTABLE, "symptom"),
        Ruling::Undecided(_) => (BAD, "undecided"),
        Ruling::Broken(_) => (BAD, "stopped"),
    };
    let mut by_action = BTreeMap::<&str, usize>::new();
    step.outcome.actions.values().for_each(|action| *by_action.entry(action).or_default() += 1);
    let mut details: Vec<String> = by_action.iter().map(|(action, count)| format!("{count} to {action}")).collect();
    details.extend((!step.outcome.calls.is_empty()).then(|| plural(step.outcome.calls.len(), "call")));
    if !step.outcome.ok {
        details.push(if step.outcome.timed_out { "timed out" } else { "failed" }.to_owned());
    }
    let seconds = step.duration.as_secs_f64();
    let line = format!(
        "  {style}{status:<9}{style:#} {:<width$} {FAINT}{seconds:>5.1}s{FAINT:#}  {}",
        step.name,
        details.join(", ")
    );
    line.trim_end().to_owned()
}
