//! `bisect` of a scenario, and `run --git-bisect`.

use std::process::Command;

use rustix::process::Signal;
use serde_json::{Value as Json, json};

use crate::support::processes::{FOREVER, Process, spawn, wait_until};
use crate::support::shelf::Build::{Bad, Good, Unusable};
use crate::support::shelf::{BCRYPT_STEPS, LONG_PASSWORD, Shelf};
use crate::support::{Project, Ran, data_that_runs, tfrepro};

fn probed(ran: &Ran) -> Vec<Json> {
    ran.json()["probes"].as_array().unwrap().clone()
}

#[test]
fn a_bug_of_one_release_is_found_from_versions_or_from_affected() {
    let project = Project::new(LONG_PASSWORD);
    for hint in ["versions = [\"3.5.0\"]", "affected = \"3.5.0\""] {
        project.write("s.hcl", format!("provider \"random\" {{ {hint} }}\n{BCRYPT_STEPS}"));
        let ran = Ran::of(&mut project.command(&["bisect", "s.hcl", "--from", "3.4.1", "--to", "3.6.3", "--json"]));
        assert_eq!(
            ran.exits(0).json()["boundaries"],
            json!([
                { "kind": "introduced", "before": "3.4.3", "after": "3.5.0", "untested": [], "doubted": false },
                { "kind": "fixed", "before": "3.5.0", "after": "3.5.1", "untested": [], "doubted": false },
            ])
        );
        ran.says("### Introduced in random 3.5.0")
            .says("affected = \">= 3.5.0, < 3.5.1\"")
            .says("https://github.com/hashicorp/terraform-provider-random/compare/v3.4.3...v3.5.0")
            .says("+ error: Hash Generation Error")
            .says("tfrepro bisect s.hcl --from 3.4.1 --to 3.6.3");
    }
}

#[test]
fn the_calls_that_differ_are_shown() {
    let arguments = ["bisect", "scenarios/aws/asg-tag-recreated.hcl", "--from", "3.4.0", "--to", "3.5.0"];
    let ran = Ran::of(&mut tfrepro(&arguments));
    ran.exits(0).says("### Fixed in aws 3.5.0").says("- call: autoscaling DeleteTags(Tags)\n");
}

#[test]
fn inconclusive_skipped_and_unlisted_releases_make_a_range() {
    let shelf = Shelf::new(&[
        ("1.0.0", Unusable),
        ("1.1.0", Good),
        ("1.9.0", Good),
        ("1.10.0", Unusable),
        ("1.11.0", Bad),
        ("1.13.0", Bad),
        ("2.0.0-beta1", Good),
    ]);
    let ran = shelf.scenario("s", "skip = \"1.11.0\"").run(&["bisect", "s.hcl", "--json"]);
    assert_eq!(
        ran.exits(0).json()["boundaries"],
        json!([{ "kind": "introduced", "before": "1.9.0", "after": "1.13.0", "untested": ["1.10.0", "1.11.0", "1.12.0"], "doubted": false }])
    );
    assert!(probed(&ran).iter().all(|probe| probe["version"] != "1.11.0" && probe["version"] != "2.0.0-beta1"));
}

#[test]
fn releases_that_all_agree_are_listed() {
    let shelf = Shelf::new(&[("1.0.0", Bad), ("1.1.0", Bad), ("1.2.0", Bad)]);
    shelf.scenario("s", "").run(&["bisect", "s.hcl"]).exits(3).says("No boundary").says("| 1.1.0 | reproduced |");
    shelf.run(&["bisect", "s.hcl", "--from", "1.2.0", "--to", "1.0.0"]).exits(2).says("older release first");
    shelf.run(&["bisect", "s.hcl", "--from", "7.0.0"]).exits(2).says("from 1.0.0 to 1.2.0");
    shelf.run(&["bisect", "s.hcl", "--error", "x"]).exits(2).says("is for a plain config");
}

#[test]
fn a_boundary_that_does_not_hold_without_the_relay_is_flaky() {
    let shelf = Shelf::new(&[("1.0.0", Good), ("1.1.0", Bad)]);
    let only_relayed = "[ -n \\\"$TF_REATTACH_PROVIDERS\\\" ] || { echo exceeds 72 bytes; exit 1; }";
    let config = data_that_runs(only_relayed);
    shelf.project.write("more.tf", config);
    let ran = shelf.scenario("s", "").run(&["bisect", "s.hcl", "--json"]);
    ran.exits(3).says("Flaky: 1.0.0").says("The two runs on 1.0.0").says("was `correct`").says("was `reproduced`");
    let found = ran.json();
    assert_eq!((&found["flaky"], &found["boundaries"]), (&json!(["1.0.0"]), &json!([])));
}

#[test]
fn an_interrupted_bisect_resumes_unless_something_changed() {
    let shelf = Shelf::new(&[("1.0.0", Good), ("1.1.0", Good), ("1.2.0", Bad), ("1.3.0", Bad)]);
    let outside = Project::new("");
    let hold = format!("cd '{}'; echo >> runs; [ $(wc -l < runs) != 3 ] || {FOREVER}", outside.path().display());
    let config = data_that_runs(&hold);
    shelf.scenario("s", "").project.write("more.tf", &config);
    let resumed_after = |change: &dyn Fn()| {
        outside.write("runs", "");
        let mut command = shelf.command(&["bisect", "s.hcl", "--json"]);
        let child = spawn(&mut command);
        wait_until("the third probe runs", || outside.read("runs").len() == 3);
        Process::of(&child).signal(Signal::INT);
        assert_eq!(probed(Ran::from(child.wait_with_output().unwrap()).exits(130)).len(), 2);
        change();
        let ran = shelf.run(&["bisect", "s.hcl", "--json"]);
        assert_eq!(ran.exits(0).json()["boundaries"][0]["after"], "1.2.0");
        probed(&ran).iter().filter(|probe| probe["resumed"] == true).count()
    };
    assert_eq!(resumed_after(&|| ()), 2);
    let edit_the_config = || {
        shelf.project.write("more.tf", format!("{config}# edited\n"));
    };
    assert_eq!(resumed_after(&edit_the_config), 0);
    assert_eq!(resumed_after(&|| shelf.add("1.4.0", Bad)), 0);
}

#[test]
fn git_bisect_run_finds_a_regression_and_a_fix() {
    for (older, newer, expect) in [(Good, Bad, "correct"), (Bad, Good, "reproduced")] {
        let shelf = Shelf::new(&[]);
        let repository = Project::new("");
        let git = |arguments: &[&str]| {
            let mut git = Command::new("git");
            git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]).args(arguments);
            git.envs(shelf.command(&[]).get_envs().filter_map(|(name, value)| Some((name, value?))));
            Ran::of(git.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(repository.path())).exits(0).stdout.clone()
        };
        git(&["init", "-q"]);
        // The unusable builds stand where git looks first.
        for (number, build) in [older, older, older, Unusable, Unusable, older, newer, newer].into_iter().enumerate() {
            let link = repository.path().join("provider");
            let _ = std::fs::remove_file(&link);
            std::os::unix::fs::symlink(build.binary(), link).unwrap();
            git(&["add", "."]);
            git(&["commit", "-q", "--allow-empty", "-m", &format!("change {number}")]);
        }
        git(&["bisect", "start", "HEAD", "HEAD~7"]);
        let scenario = shelf.scenario("s", "").project.path().join("s.hcl");
        let run = [env!("CARGO_BIN_EXE_tfrepro"), "run", scenario.to_str().unwrap(), "--provider-path", "provider"];
        git(&[&["bisect", "run"], &run[..], &["--git-bisect", "--expect", expect]].concat());
        assert_eq!(git(&["log", "-1", "--format=%s", "bisect/bad"]), "change 6\n");
        assert!(git(&["bisect", "log"]).contains("git bisect skip"));
    }
}

#[test]
fn bad_usage_ends_a_git_bisect_instead_of_marking_a_commit() {
    let shelf = Shelf::new(&[]);
    let binary = Bad.binary().to_str().unwrap();
    shelf.scenario("s", "").run(&["run", "s.hcl", "--git-bisect", "--provider-path", binary]).exits(1);
    shelf.run(&["run", "s.hcl", "--git-bisect"]).exits(128).says("--provider-path");
    shelf.run(&["run", "s.hcl", "--git-bisect", "--provider-path", "unbuilt"]).exits(128);
    shelf.run(&["run", "absent.hcl", "--git-bisect", "--provider-path", binary]).exits(128);
}
