//! Faults of the machine, injected into real runs. Kills are in troubles.rs.

use std::fs::File;
use std::time::{Duration, Instant};

use rustix::process::Signal;

use crate::support::processes::{HeldRun, spawn, wait_until_gone, with_growing_timeout};
use crate::support::{Ran, pet_project};

/// Stops each process of a held run whose command has `part`, and lets the step run into its timeout.
fn assert_a_hang_gives_no_verdict_and_is_ended(part: &str, cause: &str) {
    let ran = with_growing_timeout(|seconds| {
        let began = Instant::now();
        let run = HeldRun::with_timeout(&format!("{seconds}s"), &[]);
        if !run.was_held() {
            run.finish();
            return None;
        }
        let mut victims = run.descendants();
        victims.retain(|process| process.command.contains(part));
        for victim in &victims {
            victim.signal_if_alive(Signal::STOP);
        }
        let may_be_too_late = began.elapsed() >= Duration::from_secs(seconds);
        let ran = run.release();
        wait_until_gone(&victims);
        if may_be_too_late && !ran.stderr.contains(cause) {
            return None;
        }
        Some(ran)
    });
    ran.exits(3).is_inconclusive("held", cause);
}

#[test]
fn a_process_that_hangs_from_outside_gives_no_verdict_and_does_not_live_on() {
    let every_process = "";
    // Each mostly waits, so they go side by side.
    std::thread::scope(|scope| {
        for (part, cause) in [
            ("terraform apply", "was stopped from outside"),
            ("terraform-provider-aws", "was stopped from outside"),
            ("main.py", "the emulator hangs"),
            (every_process, "the emulator hangs"),
        ] {
            scope.spawn(move || assert_a_hang_gives_no_verdict_and_is_ended(part, cause));
        }
    });
}

#[test]
fn a_timeout_that_passes_while_tfrepro_is_suspended_gives_no_verdict() {
    let cause = "tfrepro was suspended";
    let ran = with_growing_timeout(|seconds| {
        let timeout = Duration::from_secs(seconds);
        let began = Instant::now();
        let run = HeldRun::with_timeout(&format!("{seconds}s"), &[]);
        if !run.was_held() {
            run.finish();
            return None;
        }
        run.harness().signal_if_alive(Signal::STOP);
        let may_be_too_late = began.elapsed() >= timeout;
        // The step has begun, so this outlasts it on any machine.
        std::thread::sleep(timeout);
        run.harness().signal_if_alive(Signal::CONT);
        let (_project, ran) = run.finish();
        if may_be_too_late && !ran.stderr.contains(cause) {
            return None;
        }
        Some(ran)
    });
    ran.exits(3).is_inconclusive("held", cause);
}

#[test]
fn the_death_of_the_sidecar_or_of_one_moto_spoils_no_later_run() {
    for (place, verdict) in [(0, "correct"), (1, "inconclusive")] {
        let run = HeldRun::start(&["--jobs", "1", "--provider-version", "3.5.0", "--provider-version", "3.4.0"]);
        run.descendants_named("main.py")[place].signal(Signal::KILL);
        let results = run.release().results();
        assert_eq!([&results[0]["verdict"], &results[1]["verdict"]], [verdict, "correct"]);
    }
}

#[test]
fn a_closed_standard_output_changes_no_exit_code() {
    let project = pet_project();
    for (expect, code) in [("correct", 0), ("reproduced", 1)] {
        let mut child = spawn(&mut project.command(&["run", ".", "--json", "--expect", expect]));
        drop(child.stdout.take());
        drop(child.stderr.take());
        assert_eq!(child.wait().unwrap().code(), Some(code));
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /dev/full")]
fn lost_output_is_an_error_and_a_report_overwrites_no_scenario() {
    let project = pet_project();
    let full = File::create("/dev/full").unwrap();
    Ran::of(project.command(&["run", ".", "--json"]).stdout(full)).exits(3).says("cannot write to standard output");
    Ran::of(&mut project.command(&["run", "--junit", "s.hcl", "."])).exits(2).says("would overwrite");
}

#[test]
#[ignore = "needs `unshare -rm`; .ci/run runs it where that works"]
fn on_mounts_a_full_or_read_only_disk_gives_no_wrong_verdict() {
    let project = pet_project();
    let disk = tempfile::tempdir().unwrap();
    project.run().exits(0);
    let on_disk = |options: &str, variable: &str| {
        let script = "mount -t tmpfs -o \"$1\" none \"$2\" && exec \"$TFREPRO\" run . --json";
        let mut command = project.around("unshare", &["-rm", "sh", "-c", script, "sh", options]);
        Ran::of(command.arg(disk.path()).env(variable, disk.path()))
    };
    let sizes = (1..=12)
        .map(|pages| format!("size={}k", pages * 4))
        .chain((3..30).step_by(2).map(|files| format!("nr_inodes={files}")));
    let results = Vec::from_iter(sizes.map(|size| on_disk(&size, "TMPDIR").result("s")));
    assert_eq!(results[0]["verdict"], "inconclusive");
    for result in results.iter().filter(|result| result["verdict"] != "correct") {
        let cause = result["cause"].to_string();
        assert!(cause.contains("TMPDIR moves it") && result["verdict"] == "inconclusive", "{result}");
    }
    on_disk("ro", "TMPDIR").exits(3).is_inconclusive("s", "TMPDIR moves it");
    on_disk("ro", "TFREPRO_CACHE_DIR").exits(3).is_inconclusive("s", "TFREPRO_CACHE_DIR moves it");
    let full_cache = on_disk("size=1m", "TFREPRO_CACHE_DIR");
    full_cache.exits(3).is_inconclusive("s", "TFREPRO_CACHE_DIR moves it").never_says("TFREPRO_SOURCES");
}
