//! The cache: its commands, its limit, and what may befall it.

use std::fs::{self, File};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::Value as Json;

use crate::support::processes::spawn;
use crate::support::shelf::Build;
use crate::support::{PARAMETER, Project, Ran, SmallCache, cache_with, data_that_runs, pet_project};

#[test]
fn the_size_limit_evicts_what_a_run_does_not_use() {
    cache_with(&["3.4.0"]);
    let cache = SmallCache::with(&[
        ("hashicorp/aws", Some("3.5.0")),
        ("terraform", None),
        ("moto", None),
        ("hashicorp/aws", Some("3.4.0")),
    ]);
    let project = Project::new(PARAMETER);
    project.scenario("s", "plan {\nexpect { that = !plan.empty }\n}");
    let tfrepro = |arguments: &[&str], max: &str| {
        let mut command = project.command(arguments);
        Ran::of(command.env("TFREPRO_CACHE_DIR", cache.path()).env("TFREPRO_SOURCES", "").env("TFREPRO_CACHE_MAX", max))
    };
    let names = || {
        let listed = tfrepro(&["cache", "list", "--json"], "").json();
        let mut names: Vec<_> =
            listed["entries"].as_array().unwrap().iter().map(|entry| entry["name"].clone()).collect();
        names.sort_by_key(Json::to_string);
        names
    };

    tfrepro(&["cache", "prune"], "").exits(0).says("nothing to remove");
    tfrepro(&["run", ".", "--json"], "1MB").gives("s", "correct");
    assert_eq!(names(), ["hashicorp/aws", "moto", "sidecar", "terraform"]);
    tfrepro(&["cache", "list"], "").says("hashicorp/aws").says("of 20.0 GB");
    tfrepro(&["run", ".", "--json", "--provider-version", "3.4.0"], "")
        .exits(3)
        .is_inconclusive("s", "no hashicorp/aws 3.4.0");
    tfrepro(&["cache", "prune", "--all"], "").exits(0).says("removed hashicorp/aws 3.5.0");
    assert_eq!(names(), [""; 0]);
    tfrepro(&["cache", "list"], "lots").exits(2).says("TFREPRO_CACHE_MAX");
}

#[test]
fn an_added_build_goes_only_under_all() {
    let project = Project::new("");
    let tfrepro = |arguments: &[&str]| Ran::of(project.command(arguments).env("TFREPRO_CACHE_DIR", project.path()));
    tfrepro(&["cache", "add", "random", "9.9.9", Build::Good.binary().to_str().unwrap()]).exits(0);
    tfrepro(&["cache", "prune", "--max", "0"]).exits(0).says("nothing to remove");
    tfrepro(&["cache", "prune", "--all"]).exits(0).says("removed hashicorp/random 9.9.9");
}

#[test]
fn a_damaged_cache_entry_is_fetched_again() {
    let project = pet_project();
    let cache = SmallCache::with(&[("terraform", None)]);
    let run = || Ran::of(project.command(&["run", ".", "--json"]).env("TFREPRO_CACHE_DIR", cache.path()));
    run().exits(0);
    let entry = cache.path().join("entries/hashicorp+random-3.6.3");
    for damaged in ["terraform-provider-random", "entry.json"] {
        fs::write(entry.join(damaged), "damaged").unwrap();
        run().exits(0).gives("s", "correct").says("fetching hashicorp/random 3.6.3");
    }

    let binary = entry.join("terraform-provider-random");
    fs::set_permissions(&binary, PermissionsExt::from_mode(0o644)).unwrap();
    run().exits(0);

    // Rot, which leaves the size and the time as they were.
    let file = File::options().write(true).open(&binary).unwrap();
    let time = file.metadata().unwrap().modified().unwrap();
    file.write_all_at(&vec![0; 2 << 20], 3 << 20).unwrap();
    file.set_modified(time).unwrap();
    drop(file);
    run().exits(3).is_inconclusive("s", "hashicorp/random 3.6.3 is damaged");
    run().exits(0).says("fetching hashicorp/random 3.6.3");
}

#[test]
fn eight_processes_share_an_empty_cache_while_another_prunes_it() {
    let cache = tempfile::tempdir().unwrap();
    let meeting = Project::new("");
    let is_over = AtomicBool::new(false);
    let meet = format!(
        "cd '{}'; echo >> arrived; until [ $(wc -l < arrived) -ge 8 ]; do sleep 0.2; done",
        meeting.path().display()
    );
    let project = pet_project();
    project.write("meet.tf", data_that_runs(&meet));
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
                std::thread::sleep(Duration::from_millis(100));
            }
        });
        let children = Vec::from_iter((0..8).map(|_| spawn(&mut command(&["run", ".", "--json"]))));
        let runs = Vec::from_iter(children.into_iter().map(|child| Ran::from(child.wait_with_output().unwrap())));
        is_over.store(true, Ordering::SeqCst);
        runs
    });
    for ran in &runs {
        ran.exits(0).gives("s", "correct");
    }
    for release in ["fetching hashicorp/random", "fetching terraform"] {
        assert_eq!(runs.iter().filter(|ran| ran.stderr.contains(release)).count(), 1, "{release}");
    }
}
