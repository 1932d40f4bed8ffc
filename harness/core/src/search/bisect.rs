//! Finds where the verdict flips in a list of releases, which are known here by their place in it.
//!
//! The next probe depends only on the verdicts so far. That makes resuming trivial, and lets a caller
//! ask what would follow each outcome of a probe that is still running.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use crate::verdict::Verdict;

/// How many releases are tried blindly when all else agrees.
const BLIND_PROBES: usize = 8;
/// After so many inconclusive probes around one boundary, those between them are left untested.
const PATIENCE: usize = 16;

pub type Known = BTreeMap<usize, Verdict>;

#[derive(Debug, Default)]
pub struct Search {
    pub count: usize,
    /// Always probed: the scenario's author has seen something there.
    pub pinned: Vec<usize>,
    /// Probed only for as long as no two verdicts differ.
    pub hints: Vec<usize>,
    /// Finds the newest definite verdict before it looks at any old release.
    pub starts_from_newest: bool,
}

/// Two probes with opposite verdicts, and no definite one between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flip {
    pub before: usize,
    pub after: usize,
    pub to: Verdict,
}

pub fn definite(known: &Known) -> impl DoubleEndedIterator<Item = (usize, Verdict)> {
    known.iter().map(|(place, verdict)| (*place, *verdict)).filter(|(_, verdict)| *verdict != Verdict::Inconclusive)
}

pub fn flips(known: &Known) -> Vec<Flip> {
    let pairs = definite(known).zip(definite(known).skip(1));
    pairs
        .filter(|((_, from), (_, to))| from != to)
        .map(|((before, _), (after, to))| Flip { before, after, to })
        .collect()
}

impl Search {
    /// `None` when the search is over, and [`flips`] has its answer.
    pub fn next(&self, known: &Known) -> Option<usize> {
        let last = self.count.checked_sub(1)?;
        let is_new = |place: &usize| !known.contains_key(place);
        let look_inside = |range| self.hints.iter().copied().chain(self.spread(range)).find(is_new);
        let newest_known = definite(known).next_back().map_or(0, |(place, _)| place);
        let from_the_end =
            outermost(last - newest_known, |distance| is_new(&(last - distance))).map(|distance| last - distance);
        if self.starts_from_newest && !is_new(&last) && from_the_end.is_some() {
            return from_the_end;
        }
        if let Some(place) = [last, 0].iter().chain(&self.pinned).copied().find(is_new) {
            return Some(place);
        }
        let Some(((oldest, _), (newest, _))) = definite(known).next().zip(definite(known).next_back()) else {
            return look_inside(1..last);
        };
        let end = from_the_end.or_else(|| outermost(oldest, |place| is_new(&place)));
        match &flips(known)[..] {
            _ if end.is_some() => end,
            [] => look_inside(oldest + 1..newest),
            flips => flips.iter().find_map(|flip| narrow(flip, known)),
        }
    }

    /// The middle of `range`, then the middles of its halves, and so on.
    fn spread(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let mut parts = VecDeque::from([range]);
        let middles = std::iter::from_fn(move || {
            let part = std::iter::from_fn(|| parts.pop_front()).find(|part| !part.is_empty())?;
            let middle = middle(&part);
            // Newer releases first: they are the ones that people run.
            parts.extend([middle + 1..part.end, part.start..middle]);
            Some(middle)
        });
        middles.filter(|place| !self.pinned.contains(place) && !self.hints.contains(place)).take(BLIND_PROBES)
    }
}

fn middle(range: &Range<usize>) -> usize {
    range.start + range.len() / 2
}

/// Looks for a definite verdict nearer to an inconclusive end than the one at distance `definite`.
/// Doubling first keeps one stray inconclusive release from hiding all that lie beyond it.
fn outermost(definite: usize, is_new: impl Fn(usize) -> bool) -> Option<usize> {
    let doubling = std::iter::successors(Some(1), |distance| Some(distance * 2));
    doubling.take_while(|distance| *distance < definite).find(|distance| is_new(*distance)).or_else(|| {
        let untried = (0..definite).rfind(|distance| !is_new(*distance))? + 1..definite;
        (!untried.is_empty()).then(|| middle(&untried))
    })
}

/// Works inwards from both sides, so that a block of inconclusive releases is not probed one by one.
fn narrow(flip: &Flip, known: &Known) -> Option<usize> {
    let probed: Vec<usize> = known.range(flip.before..=flip.after).map(|(place, _)| *place).collect();
    let untried = probed.windows(2).map(|pair| pair[0] + 1..pair[1]).filter(|run| !run.is_empty());
    let is_at_a_side = |run: &Range<usize>| run.start == flip.before + 1 || run.end == flip.after;
    let best = untried.max_by_key(|run| (is_at_a_side(run), run.len()))?;
    (is_at_a_side(&best) || probed.len() - 2 < PATIENCE).then(|| middle(&best))
}
