//! A run that is interrupted keeps what it has finished, and leaves nothing behind.

use std::fs::{self, File};
use std::net::TcpListener;
use std::process::{Command, Stdio};

use rustix::process::Signal;

use crate::support::clouds::StandIn;
use crate::support::processes::{FOREVER, HeldRun, Process, descendants_of, spawn, wait_until, wait_until_gone};
use crate::support::{
    ANY_FAILURE, PARAMETER, Project, RANDOM, Ran, SmallCache, cached_binary, entries, pet_project, pet_that_runs,
};

/// A project whose `a.hcl` is correct, for a test to add a `b.hcl` that never ends.
fn with_a_first_scenario() -> Project {
    let project = Project::new(PARAMETER);
    project.scenario("a", &format!("plan {{\n{ANY_FAILURE}\n}}"));
    project
}

/// Sends `signal` once `is_there` accepts what the run of `b.hcl` has printed.
#[track_caller]
fn assert_an_interruption_keeps_the_first_result(
    mut command: Command,
    signal: Signal,
    mut is_there: impl FnMut(&str) -> bool,
) {
    let out = Project::new("");
    command.args(["--jobs", "1", "--json", "--junit"]).arg(out.path().join("junit.xml"));
    command.stdout(Stdio::piped()).stderr(File::create(out.path().join("log")).unwrap());
    let mut child = command.spawn().unwrap();
    wait_until("the second run is held", || {
        let log = out.read("log");
        assert!(child.try_wait().unwrap().is_none(), "the run has ended:\n{log}");
        log.split_once("b.hcl").is_some_and(|(_, since)| is_there(since))
    });
    Process::of(&child).signal(signal);

    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!(ran.exits(130).gives("a", "correct").results().len(), 1);
    let junit = out.read("junit.xml");
    assert!(junit.contains("tests=\"2\"") && junit.contains("some runs are missing"), "{junit}");
}

#[test]
fn an_interruption_in_a_download_exits_130_with_the_finished_results() {
    let cache = SmallCache::with(&[("terraform", None), ("moto", None), ("hashicorp/aws", Some("3.5.0"))]);
    // It accepts connections, and never answers.
    let channel = TcpListener::bind("127.0.0.1:0").unwrap();
    channel.set_nonblocking(true).unwrap();
    let project = with_a_first_scenario();
    project.write("b.hcl", format!("provider \"aws\" {{ versions = [\"3.6.0\"] }}\napply {{\n{ANY_FAILURE}\n}}\n"));
    let mut command = project.command(&["run", "."]);
    command.arg("--terraform").arg(cached_binary(&entries(), "terraform", None));
    command.env("TFREPRO_CACHE_DIR", cache.path()).env("NO_PROXY", "127.0.0.1");
    command.env("TFREPRO_CONDA_CHANNEL", format!("http://{}", channel.local_addr().unwrap()));
    let mut connection = None;
    assert_an_interruption_keeps_the_first_result(command, Signal::INT, |_| {
        connection = channel.accept().ok();
        connection.is_some()
    });
}

/// On a cloud outside the run, whose time only a real wait lets pass.
#[test]
fn an_interruption_in_a_wait_exits_130_with_the_finished_results() {
    let emulator = StandIn::start();
    let project = with_a_first_scenario();
    project.scenario("b", &format!("plan {{}}\nwait {{ duration = \"1h\" }}\napply {{\n{ANY_FAILURE}\n}}"));
    let command = emulator.command(&project, &["run", ".", "--cloud", &emulator.url()]);
    assert_an_interruption_keeps_the_first_result(command, Signal::TERM, |printed| printed.contains("  ok"));
}

#[test]
fn an_interruption_in_a_plan_exits_130_with_the_finished_results() {
    let emulator = StandIn::start();
    emulator.files.write("hold", "GetParameter");
    let project = with_a_first_scenario();
    project.write("reader/main.tf", "data \"aws_ssm_parameter\" \"p\" { name = \"p\" }\n");
    project.scenario("b", &format!("config = \"reader\"\nplan {{\n{ANY_FAILURE}\n}}"));
    let command = emulator.command(&project, &["run", ".", "--cloud", &emulator.url()]);
    assert_an_interruption_keeps_the_first_result(command, Signal::INT, |_| emulator.has_seen("GetParameter"));
}

#[test]
fn an_interruption_does_not_wait_for_the_emulator_to_start() {
    let project = Project::new(PARAMETER);
    let child = spawn(&mut project.scenario("s", &format!("apply {{\n{ANY_FAILURE}\n}}")).command(&["run", "."]));
    let harness = Process::of(&child);
    let sidecar = || descendants_of(&harness).into_iter().find(|process| process.command.contains("main.py"));
    wait_until("the sidecar is starting", || sidecar().is_some());
    let sidecar = sidecar().unwrap();
    sidecar.signal(Signal::STOP);
    harness.signal(Signal::INT);
    Ran::from(child.wait_with_output().unwrap()).exits(130);
    wait_until_gone(&[sidecar]);
}

#[test]
fn a_terraform_that_ignores_the_interruption_is_killed() {
    let run = HeldRun::start(&[]);
    let terraform = run.descendants_named("terraform apply").remove(0);
    terraform.signal(Signal::STOP);
    run.harness().signal(Signal::TERM);
    run.finish().1.exits(130);
    wait_until_gone(&[terraform]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs GNU env")]
fn a_hangup_ends_a_run_in_good_order_except_under_nohup() {
    for (wrapper, code) in [("env --default-signal=HUP", 130), ("nohup", 0)] {
        let project = pet_project();
        let meeting = tempfile::tempdir().unwrap();
        let hold = format!("cd '{}'; touch started; until [ -f go ]; do sleep 0.1; done", meeting.path().display());
        project.write("main.tf", pet_that_runs(&hold));
        let script = format!("exec {wrapper} \"$TFREPRO\" run .");
        let child = spawn(project.around("sh", &["-c", &script]).stdin(Stdio::null()));
        wait_until("the apply is under way", || meeting.path().join("started").exists());
        Process::of(&child).signal(Signal::HUP);
        if code == 0 {
            fs::write(meeting.path().join("go"), "").unwrap();
        }
        Ran::from(child.wait_with_output().unwrap()).exits(code);
    }
}

#[test]
fn the_next_run_clears_what_a_killed_one_left_but_not_what_was_kept() {
    let project = pet_project();
    let temporary = tempfile::tempdir().unwrap();
    let command = |arguments: &[&str]| {
        let mut command = project.command(arguments);
        command.env("TMPDIR", temporary.path());
        command
    };
    let folders = || {
        fs::read_dir(temporary.path()).unwrap().flatten().filter(|entry| entry.path().join("config").exists()).count()
    };
    Ran::of(&mut command(&["run", "s.hcl", "--keep"])).exits(0);
    project.write("held/main.tf", pet_that_runs(FOREVER));
    project.write("slow.hcl", format!("config = \"held\"\n{RANDOM}apply {{\n{ANY_FAILURE}\n}}\n"));
    let mut slow = spawn(&mut command(&["run", "slow.hcl"]));
    wait_until("the slow run has its folder", || folders() == 2);
    Ran::of(&mut command(&["run", "s.hcl"])).exits(0);
    assert_eq!(folders(), 2);
    slow.kill().unwrap();
    slow.wait().unwrap();
    Ran::of(&mut command(&["run", "s.hcl"])).exits(0);
    assert_eq!(folders(), 1);
}

#[test]
fn an_interrupted_nightly_leaves_its_baseline_whole() {
    let project = pet_project();
    let arguments = ["nightly", "s.hcl", "--releases", "pinned"];
    Ran::of(&mut project.command(&arguments)).exits(0);
    let baseline = project.read("nightly/results.json");
    let started = project.path().join("started");
    project.write("main.tf", pet_that_runs(&format!("touch '{}'; {FOREVER}", started.display())));
    let child = spawn(project.command(&arguments).args(["--baseline", "nightly"]));
    wait_until("the apply is under way", || started.exists());
    Process::of(&child).signal(Signal::TERM);
    Ran::from(child.wait_with_output().unwrap()).exits(130);
    assert_eq!(project.read("nightly/results.json"), baseline);
    assert!(project.read("nightly/interrupted/junit.xml").contains("some runs are missing"));
}
