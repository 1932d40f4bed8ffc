//! `upgrade` and `hunt`, interrupted and killed at each of their stages.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::Command;

use rustix::process::Signal;
use serde_json::json;

use crate::support::processes::{Process, descendants_of, living, spawn, wait_until, wait_until_gone};
use crate::support::upgrades::{FROM_STATE, NULL_KEEPER, SECRET, TO_THE_BAD_RANDOM, applied, files_with};
use crate::support::{Project, Ran, SHUFFLE};

const SIGNALS: [Signal; 2] = [Signal::INT, Signal::KILL];

/// Sends the signal when `-v` has printed `words` that many times, and checks that nothing stays behind.
/// `None` if the command ended without getting there.
fn stopped_at(command: &mut Command, words: &str, times: usize, signal: Signal) -> Option<Ran> {
    let temporary = tempfile::tempdir().unwrap();
    let mut child = spawn(command.args(["-v", "--json"]).env("TMPDIR", temporary.path()));
    let harness = Process::of(&child);
    let mut log = BufReader::new(child.stderr.take().unwrap());
    let stage = log.by_ref().lines().map(Result::unwrap).filter(|line| line.contains(words)).nth(times - 1);
    let children = descendants_of(&harness);
    harness.signal_if_alive(signal);
    let mut rest = String::new();
    log.read_to_string(&mut rest).unwrap();
    let ran = Ran { stderr: rest, ..Ran::from(child.wait_with_output().unwrap()) };

    wait_until_gone(&children);
    let folder = temporary.path().to_str().unwrap();
    wait_until("no later child is left", || living().iter().all(|process| !process.command.contains(folder)));
    wait_until("no copy of the state is left", || files_with(SECRET, temporary.path()).is_empty());
    if signal == Signal::INT {
        // On a busy machine the work may be over before the signal comes. Each command here then has a finding.
        assert!(matches!(ran.code, Some(130 | 1)), "{words} {times}: {:?}\n{}", ran.code, ran.stderr);
        assert_eq!(fs::read_dir(temporary.path()).unwrap().count(), 0, "{words} {times}");
    }
    ran.never_says("panicked");
    stage.map(|_| ran)
}

/// Returns how many steps the upgrade has.
fn stop_at_each_step(project: &Project, options: &[&str]) -> usize {
    let upgrade = || {
        let mut command = project.command(&["upgrade", "."]);
        command.args(TO_THE_BAD_RANDOM).args(options);
        command
    };
    for signal in SIGNALS {
        assert!(stopped_at(&mut upgrade(), "working in", 1, signal).is_some());
    }
    let mut steps = 0;
    while stopped_at(&mut upgrade(), "begins:", steps + 1, Signal::INT).is_some() {
        stopped_at(&mut upgrade(), "begins:", steps + 1, Signal::KILL);
        steps += 1;
    }
    steps
}

#[test]
fn an_upgrade_of_a_config_leaves_nothing_at_any_step() {
    let project = Project::new(NULL_KEEPER);
    assert!(stop_at_each_step(&project, &["--bisect"]) >= 3);
    assert_eq!(fs::read_dir(project.path()).unwrap().count(), 1);
}

#[test]
fn an_upgrade_of_a_state_leaves_no_copy_at_any_step() {
    let config = NULL_KEEPER.replace("unset = null", &format!("unset = null, a = \"{SECRET}\""));
    let project = applied(&config, "random", "3.1.0");
    let state = project.read("prod.tfstate");
    assert!(stop_at_each_step(&project, &FROM_STATE) >= 2);
    assert_eq!(project.read("prod.tfstate"), state);
}

#[test]
fn a_hunt_leaves_nothing_at_any_stage_and_keeps_what_it_found() {
    let before_a_finding = ["working in", "begins:", "trial:", "suspect:"];
    let after_it = ["scenario.hcl", "minimizing"];
    for words in before_a_finding.into_iter().chain(after_it) {
        for signal in SIGNALS {
            let project = Project::new(SHUFFLE);
            let mut command = project.command(&["hunt", ".", "--checks", "edit", "--provider-version", "3.6.0"]);
            let ran = stopped_at(&mut command, words, 1, signal).unwrap_or_else(|| panic!("it never said {words}"));
            if !after_it.contains(&words) {
                continue;
            }
            if signal == Signal::INT {
                assert_eq!(ran.each("findings", "address"), json!(["random_shuffle.s"]));
            }
            let again = Ran::of(&mut project.command(&["run", "findings", "--json"]));
            assert_eq!(again.exits(0).verdicts(), ["reproduced"]);
        }
    }
}

#[test]
fn a_hunt_on_aws_leaves_no_fork_of_the_emulator() {
    let project = Project::new("resource \"aws_sqs_queue\" \"q\" { name = \"q\" }\n");
    for (words, times) in [("starting the emulator", 1), ("trial:", 3)] {
        for signal in SIGNALS {
            let mut command = project.command(&["hunt", ".", "--budget", "1h", "--provider-version", "6.46.0"]);
            assert!(stopped_at(&mut command, words, times, signal).is_some(), "it never said {words}");
        }
    }
}
