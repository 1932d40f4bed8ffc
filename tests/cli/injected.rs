//! Faults of the machine, injected into real runs. Kills are in troubles.rs.

use std::net::TcpListener;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::Signal;

use crate::support::processes::{HeldRun, Process, descendants_of, living, spawn, wait_until, wait_until_gone};
use crate::support::{PARAMETER, PET, Project, RANDOM, Ran, SmallCache, cached_binary, entries};

const ANY_FAILURE: &str = "expect {\nthat = ok\nsymptom = !ok\n}";

fn pet() -> Project {
    let project = Project::new(PET);
    project.write("s.hcl", format!("{RANDOM}apply {{\n{ANY_FAILURE}\n}}\n"));
    project
}

#[test]
fn a_process_that_hangs_from_outside_gives_no_verdict_and_does_not_live_on() {
    // Each mostly waits, so they go side by side.
    let hang = |victim: &str, options: &[&str]| {
        let run = HeldRun::with_timeout("25s", options);
        let stopped = run.descendants_named(victim);
        stopped.iter().for_each(|process| process.signal(Signal::STOP));
        run.release().exits(3).gives("held", "inconclusive");
        wait_until_gone(&stopped);
    };
    std::thread::scope(|scope| {
        scope.spawn(|| hang("terraform apply", &[]));
        scope.spawn(|| hang("terraform-provider-aws", &[]));
        scope.spawn(|| hang("main.py", &[]));
        scope.spawn(|| {
            let run = HeldRun::with_timeout("25s", &[]);
            let everything = run.descendants();
            everything
                .iter()
                .filter(|process| !process.command.contains("sleep 0.1") || process.command.contains("trap"))
                .for_each(|process| process.signal(Signal::STOP));
            run.release().exits(3);
            wait_until_gone(&everything);
        });
        scope.spawn(|| {
            let run = HeldRun::with_timeout("25s", &[]);
            run.harness().signal(Signal::STOP);
            std::thread::sleep(std::time::Duration::from_secs(25));
            run.harness().signal(Signal::CONT);
            run.finish().1.exits(3).is_inconclusive("held", "tfrepro was suspended");
        });
    });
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
fn an_interruption_at_any_stage_exits_130_with_the_finished_results() {
    let cache = SmallCache::with(&[("terraform", None), ("moto", None), ("hashicorp/aws", Some("3.5.0"))]);
    // It accepts connections, and never answers.
    let channel = TcpListener::bind("127.0.0.1:0").unwrap();
    channel.set_nonblocking(true).unwrap();
    let stages = [
        ("a download", "provider \"aws\" { versions = [\"3.6.0\"] }\n", "", Signal::INT),
        ("a wait", crate::support::AWS, "plan {}\nwait { duration = \"1h\" }\n", Signal::TERM),
        (
            "terraform plan",
            crate::support::AWS,
            "fault {\nservice = \"sts\"\noperation = \"GetCallerIdentity\"\nerror = \"Throttling\"\n}\n",
            Signal::INT,
        ),
    ];
    for (stage, subject, steps, signal) in stages {
        let (project, out) = (Project::new(PARAMETER), Project::new(""));
        project
            .scenario("a", &format!("plan {{\n{ANY_FAILURE}\n}}"))
            .write("b.hcl", format!("{subject}{steps}apply {{\n{ANY_FAILURE}\n}}\n"));
        let mut command = project.command(&[
            "run",
            ".",
            "--jobs",
            "1",
            "--json",
            "--terraform",
            cached_binary(&entries(), "terraform", None).to_str().unwrap(),
        ]);
        command
            .arg("--junit")
            .arg(out.path().join("junit.xml"))
            .env("TFREPRO_CACHE_DIR", cache.path())
            .env("NO_PROXY", "127.0.0.1");
        command.env("TFREPRO_CONDA_CHANNEL", format!("http://{}", channel.local_addr().unwrap()));
        let child = command
            .stdout(Stdio::piped())
            .stderr(std::fs::File::create(out.path().join("log")).unwrap())
            .spawn()
            .unwrap();
        let is_planning = || {
            living()
                .iter()
                .any(|process| process.parent == Process::of(&child).id && process.command.contains("terraform plan"))
        };
        let mut held = None;
        wait_until(stage, || match out.read("log").split_once("b.hcl") {
            Some(_) if stage == "a download" => channel.accept().map(|connection| held = Some(connection)).is_ok(),
            Some((_, since)) => since.contains("  ok") && (stage == "a wait" || is_planning()),
            None => false,
        });
        Process::of(&child).signal(signal);
        assert_eq!(
            Ran::from(child.wait_with_output().unwrap()).exits(130).gives("a", "correct").results().len(),
            1,
            "{stage}"
        );
        assert!(
            out.read("junit.xml").contains("tests=\"2\"") && out.read("junit.xml").contains("some runs are missing")
        );
    }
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
        let (project, meeting) = (pet(), tempfile::tempdir().unwrap());
        let hold = format!("cd '{}'; touch started; until [ -f go ]; do sleep 0.1; done", meeting.path().display());
        let hold = format!("provisioner \"local-exec\" {{ command = \"{hold}\" }}");
        project.write("main.tf", format!("resource \"random_pet\" \"p\" {{\n{hold}\n}}\n"));
        let script = format!("exec {wrapper} \"$TFREPRO\" run .");
        let child = spawn(project.around("sh", &["-c", &script]).stdin(Stdio::null()));
        wait_until("the apply is under way", || meeting.path().join("started").exists());
        Process::of(&child).signal(Signal::HUP);
        if code == 0 {
            std::fs::write(meeting.path().join("go"), "").unwrap();
        }
        Ran::from(child.wait_with_output().unwrap()).exits(code);
    }
}

#[test]
fn the_next_run_clears_what_a_killed_one_left_but_not_what_was_kept() {
    let (project, temporary) = (pet(), tempfile::tempdir().unwrap());
    let command = |arguments: &[&str]| {
        let mut command = project.command(arguments);
        command.env("TMPDIR", temporary.path());
        command
    };
    let folders = || {
        std::fs::read_dir(temporary.path())
            .unwrap()
            .flatten()
            .filter(|entry| entry.path().join("config").exists())
            .count()
    };
    Ran::of(&mut command(&["run", "s.hcl", "--keep"])).exits(0);
    project.write("slow.hcl", format!("{RANDOM}wait {{ duration = \"1h\" }}\napply {{\n{ANY_FAILURE}\n}}\n"));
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
fn a_closed_standard_output_changes_no_exit_code() {
    let project = pet();
    for (expect, code) in [("correct", 0), ("reproduced", 1)] {
        let mut child = spawn(&mut project.command(&["run", ".", "--json", "--expect", expect]));
        drop((child.stdout.take(), child.stderr.take()));
        assert_eq!(child.wait().unwrap().code(), Some(code));
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /dev/full")]
fn lost_output_is_an_error_and_a_report_overwrites_no_scenario() {
    let project = pet();
    let full = std::fs::File::create("/dev/full").unwrap();
    Ran::of(project.command(&["run", ".", "--json"]).stdout(full)).exits(3).says("cannot write to standard output");
    Ran::of(&mut project.command(&["run", "--junit", "s.hcl", "."])).exits(2).says("would overwrite");
}

#[test]
fn an_interrupted_nightly_leaves_its_baseline_whole() {
    let (project, arguments) = (pet(), ["nightly", "s.hcl", "--releases", "pinned"]);
    Ran::of(&mut project.command(&arguments)).exits(0);
    let (baseline, started) = (project.read("nightly/results.json"), project.path().join("started"));
    let hold = format!("provisioner \"local-exec\" {{ command = \"touch '{}'; sleep 600\" }}", started.display());
    project.write("main.tf", format!("resource \"random_pet\" \"p\" {{\n{hold}\n}}\n"));
    let child = spawn(project.command(&arguments).args(["--baseline", "nightly"]));
    wait_until("the apply is under way", || started.exists());
    Process::of(&child).signal(Signal::TERM);
    Ran::from(child.wait_with_output().unwrap()).exits(130);
    assert_eq!(project.read("nightly/results.json"), baseline);
    assert!(project.read("nightly/interrupted/junit.xml").contains("some runs are missing"));
}

#[test]
fn a_damaged_cache_entry_is_fetched_again() {
    let (project, cache) = (pet(), SmallCache::with(&[("terraform", None)]));
    let run = || Ran::of(project.command(&["run", ".", "--json"]).env("TFREPRO_CACHE_DIR", cache.path()));
    run().exits(0);
    let entry = cache.path().join("entries/hashicorp+random-3.6.3");
    for damaged in ["terraform-provider-random", "entry.json"] {
        std::fs::write(entry.join(damaged), "damaged").unwrap();
        run().exits(0).gives("s", "correct").says("fetching hashicorp/random 3.6.3");
    }

    let binary = entry.join("terraform-provider-random");
    std::fs::set_permissions(&binary, PermissionsExt::from_mode(0o644)).unwrap();
    run().exits(0);

    // Rot, which leaves the size and the time as they were.
    let file = std::fs::File::options().write(true).open(&binary).unwrap();
    let time = file.metadata().unwrap().modified().unwrap();
    file.write_all_at(&vec![0; 2 << 20], 3 << 20).and_then(|()| file.set_modified(time)).unwrap();
    drop(file);
    run().exits(3).is_inconclusive("s", "hashicorp/random 3.6.3 is damaged");
    run().exits(0).says("fetching hashicorp/random 3.6.3");
}

#[test]
fn eight_processes_share_an_empty_cache_while_another_prunes_it() {
    let (cache, meeting, is_over) = (tempfile::tempdir().unwrap(), Project::new(""), AtomicBool::new(false));
    let meet = format!(
        "cd '{}'; echo >> arrived; until [ $(wc -l < arrived) -ge 8 ]; do sleep 0.2; done",
        meeting.path().display()
    );
    let project = pet();
    project.write(
        "meet.tf",
        format!("resource \"terraform_data\" \"d\" {{\nprovisioner \"local-exec\" {{ command = \"{meet}\" }}\n}}\n"),
    );
    project.write("s.hcl", project.read("s.hcl") + "plan {\nexpect { that = plan.empty }\n}\n");
    let command = |arguments: &[&str]| {
        let mut command = project.command(arguments);
        command.env("TFREPRO_CACHE_DIR", cache.path());
        command
    };
    let runs = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_over.load(Ordering::SeqCst) {
                Ran::of(&mut command(&["cache", "prune", "--all"])).exits(0);
                std::thread::sleep(std::time::Duration::from_millis(100));
            }
        });
        let children = Vec::from_iter((0..8).map(|_| spawn(&mut command(&["run", ".", "--json"]))));
        let runs = Vec::from_iter(children.into_iter().map(|child| Ran::from(child.wait_with_output().unwrap())));
        is_over.store(true, Ordering::SeqCst);
        runs
    });
    runs.iter().for_each(|ran| _ = ran.exits(0).gives("s", "correct"));
    for release in ["fetching hashicorp/random", "fetching terraform"] {
        assert_eq!(runs.iter().filter(|ran| ran.stderr.contains(release)).count(), 1, "{release}");
    }
}

#[test]
#[ignore = "needs `unshare -rm`; .ci/run runs it where that works"]
fn on_mounts_a_full_or_read_only_disk_gives_no_wrong_verdict() {
    let (project, disk) = (pet(), tempfile::tempdir().unwrap());
    project.run().exits(0);
    let on_disk = |options: &str, variable: &str| {
        let script = "mount -t tmpfs -o \"$1\" none \"$2\" && exec \"$TFREPRO\" run . --json";
        let mut command = project.around("unshare", &["-rm", "sh", "-c", script, "sh", options]);
        Ran::of(command.arg(disk.path()).env(variable, disk.path()))
    };
    let sizes = (1..=12)
        .map(|pages| format!("size={}k", pages * 4))
        .chain((3..30).step_by(2).map(|files| format!("nr_inodes={files}")));
    let verdicts = Vec::from_iter(sizes.map(|size| on_disk(&size, "TMPDIR").result("s")["verdict"].to_string()));
    assert!(
        verdicts.iter().all(|verdict| verdict != "\"reproduced\"") && verdicts[0] == "\"inconclusive\"",
        "{verdicts:?}"
    );
    on_disk("ro", "TMPDIR").exits(3).is_inconclusive("s", "TMPDIR moves it");
    on_disk("ro", "TFREPRO_CACHE_DIR").exits(3).is_inconclusive("s", "TFREPRO_CACHE_DIR moves it");
    on_disk("size=1m", "TFREPRO_CACHE_DIR").exits(3).gives("s", "inconclusive");
}
