//! Tests laws that hold for every resource. A config is applied once, and each trial starts from a fork of that.
//! What a trial sees is only a suspect, until a scenario of its own shows the same from nothing.

mod base;
mod bench;
mod confirm;
mod findings;
mod ground;
pub mod report;
mod schedule;
mod suspect;
mod trials;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tfrepro_core::hunt::Law;
use tfrepro_core::provider::ProviderSource;
use tfrepro_core::source::Mistake;
use tfrepro_core::version::Version;

use self::base::Base;
use self::confirm::Court;
pub use self::findings::Findings;
use self::ground::Ground;
use self::schedule::Trial;
use crate::options::CommonOptions;
use crate::report::plural;
use crate::runner::Runner;
use crate::share::Share;

/// What is kept back from the trials, for minimizing each finding.
const TIME_TO_MINIMIZE: Duration = Duration::from_secs(25);
const MOST_KEPT_BACK: f32 = 0.4;
const BETWEEN_PROGRESS_LINES: Duration = Duration::from_secs(10);

pub struct Request<'a> {
    pub runner: &'a Runner,
    pub common: &'a CommonOptions,
    pub var_files: &'a [PathBuf],
    pub laws: Vec<Law>,
    pub budget: Duration,
    pub seed: u64,
    pub share: Option<Share>,
    pub out: PathBuf,
    pub minimizes: bool,
    pub is_trusted: bool,
}

/// A config, and the releases to hunt it on.
pub struct Quarry {
    pub folder: PathBuf,
    pub provider: ProviderSource,
    pub version: Version,
    pub against: Option<Version>,
    /// Those to ask whether something has been fixed.
    pub later: Vec<Version>,
}

impl Quarry {
    fn has_other_releases(&self) -> bool {
        self.against.is_some() || !self.later.is_empty()
    }
}

/// Each config gets an even share of the time that is left. What was found is kept if the user interrupts.
pub async fn hunt(request: &Request<'_>, quarries: &[Quarry]) -> Result<Findings> {
    let started = Instant::now();
    let findings = Findings::default();
    for (place, quarry) in quarries.iter().enumerate() {
        let left = request.budget.saturating_sub(started.elapsed());
        if left.is_zero() && place > 0 {
            findings.note_unseen(quarry, "the budget ran out");
            continue;
        }
        let share = left / u32::try_from(quarries.len() - place)?;
        let cancel = &request.runner.harness.cancel;
        match cancel.run_until_cancelled(Box::pin(hunt_one(request, quarry, share, &findings))).await {
            None => break,
            Some(Ok(())) => {}
            Some(Err(error)) if error.is::<Mistake>() && quarries.len() == 1 => return Err(error),
            Some(Err(error)) => findings.note_unseen(quarry, &format!("{error:#}")),
        }
    }
    findings.finish(started.elapsed());
    Ok(findings)
}

async fn hunt_one(request: &Request<'_>, quarry: &Quarry, share: Duration, findings: &Findings) -> Result<()> {
    let end = Instant::now().checked_add(share).ok_or_else(|| Mistake::new("--budget is too long"))?;
    let live = &request.runner.live;
    live.line(&format!("{}: applying on {} {}", quarry.folder.display(), quarry.provider.name, quarry.version));
    let ground = Ground::read(request, quarry, findings).await?;
    let court = Court::new(request, quarry, findings);
    if let Some(base) = Box::pin(Base::apply(ground, &court)).await? {
        let trials = schedule::trials(&base).await?;
        let most_kept_back = if request.minimizes { share.mul_f32(MOST_KEPT_BACK) } else { Duration::ZERO };
        let may_start = || Instant::now() + most_kept_back.min(TIME_TO_MINIMIZE * court.undoubted()) < end;
        let played = play_all(&base, &trials, &court, may_start).await;
        if base.subjects.is_empty() {
            findings.note_unseen(quarry, &format!("no resource of {} is left to try", quarry.provider.name));
        } else if played == 0 && !trials.is_empty() {
            findings.note_unseen(quarry, "the budget ran out before the first trial");
        } else if played == 0 && request.share.is_none() && !request.laws.contains(&Law::Settle) {
            findings.note_unseen(quarry, "those checks have no trial for it");
        }
    }
    if request.minimizes {
        court.minimize_until(end).await?;
    }
    Ok(())
}

/// A trial that has begun is played to its end. Returns how many there were.
async fn play_all(base: &Base<'_>, trials: &[Trial], court: &Court<'_>, may_start: impl Fn() -> bool) -> usize {
    let runner = base.ground.request.runner;
    let mut waiting = trials.iter();
    let mut playing = FuturesUnordered::new();
    let mut next = waiting.next();
    let mut ended = 0;
    court.findings.plan_trials(trials.len());
    let show_progress = |ended: usize| {
        let folder = base.ground.quarry.folder.display();
        let found = plural(court.undoubted() as usize, "finding");
        runner.live.line(&format!("{folder}: {ended} of {}, {found}", plural(trials.len(), "trial")));
    };
    let mut ticks = tokio::time::interval(BETWEEN_PROGRESS_LINES);
    let mut admission = Box::pin(runner.admit());
    while next.is_some() || !playing.is_empty() {
        tokio::select! {
            slot = &mut admission, if next.is_some() => {
                if let Some(trial) = next.take() && slot.is_some() && may_start() {
                    playing.push(async move {
                        let _slot = slot;
                        Box::pin(play(base, trial, court)).await;
                    });
                    next = waiting.next();
                    admission = Box::pin(runner.admit());
                }
            }
            Some(()) = playing.next() => {
                ended += 1;
                court.findings.count_trial();
            }
            _ = ticks.tick() => show_progress(ended),
        }
    }
    show_progress(ended);
    ended
}

async fn play(base: &Base<'_>, trial: &Trial, court: &Court<'_>) {
    let subject = &base.subjects[trial.subject];
    let words = trial.words();
    tracing::info!("trial: {}: {words}", subject.address);
    let judged = async { court.judge(&base.ground, trials::play(base, trial).await?).await };
    if let Err(error) = judged.await {
        court.note_unchecked(&base.ground, &subject.address, &format!("{words}: {error:#}"));
        // A mistake is an edit that this config cannot take. Anything else may have hidden a finding.
        if !error.is::<Mistake>() {
            court.findings.note_blind_spot();
        }
    }
}
