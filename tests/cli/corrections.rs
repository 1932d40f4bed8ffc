//! Corrections and declared resources.

use std::process::Command;

use snapbox::{Data, assert_data_eq};
use tfrepro_cloud::{sidecar_files, unpack_sidecar};

use crate::support::clouds::moto_python;
use crate::support::{LOG_GROUP, MONITOR, Project, Ran, bundles, in_repository};

const ON_AWS_6: &str = "provider \"aws\" { versions = [\"6.46.0\"] }\n";
const SETTLES: &str = "apply {}\nplan {\nexpect { that = plan.empty }\n}\ndestroy {}\n";

fn sidecars_tests(arguments: &[&str]) -> Ran {
    let sidecar = tempfile::tempdir().unwrap();
    unpack_sidecar(&sidecar_files(), sidecar.path()).unwrap();
    let mut command = Command::new(moto_python());
    command.args(["-B", "-W", "ignore"]).arg(in_repository("harness/cloud/sidecar-tests/run.py"));
    Ran::of(command.arg(sidecar.path()).args(arguments))
}

#[test]
fn each_has_evidence_and_a_test_that_fails_without_it() {
    sidecars_tests(&[]).exits(0).says("passed: engine");
}

#[test]
fn the_manual_lists_them_all() {
    let page = Data::read_from(&in_repository("docs/corrections-list.md"), None);
    assert_data_eq!(sidecars_tests(&["--list"]).exits(0).stdout.clone(), page.raw());
}

#[test]
fn one_that_touched_what_a_check_read_is_named_and_another_is_counted() {
    let unrelated = "apply {\nexpect { that = state[\"aws_cloudwatch_log_group.g\"].name == \"g\" }\n}";
    let by = "apply {\nexpect { that = contains(calls[*].by, \"correction\") }\n}";
    let project = Project::new(LOG_GROUP);
    for (name, steps) in [("read", SETTLES), ("unread", unrelated), ("by", by)] {
        project.write(&format!("{name}.hcl"), format!("{ON_AWS_6}{steps}"));
    }
    let ran = project.run();
    for (name, is_named) in [("read", true), ("unread", false)] {
        let result = ran.gives(name, "correct").result(name);
        let remarks = result["remarks"].to_string();
        assert!(result["modelled"].as_array().unwrap().contains(&"logs-group-class".into()), "{result}");
        assert_eq!(remarks.contains("modelled: logs-group-class"), is_named, "{remarks}");
        assert!(is_named || remarks.contains("that no check read"), "{remarks}");
    }
    ran.gives("by", "correct");
}

#[test]
fn one_can_be_turned_off_and_an_edit_whose_work_is_done_has_fired() {
    let edits = r#"fault {
          service   = "logs"
          operation = "DescribeLogGroups"
          edit      = { "logGroups[0].logGroupClass" = "INFREQUENT_ACCESS", "logGroups[0].kmsKeyId" = null }
        }
        "#;
    Project::new(LOG_GROUP)
        .write("off.hcl", format!("corrections_off = [\"logs-group-class\"]\n{ON_AWS_6}{SETTLES}"))
        .write("misspelt.hcl", format!("corrections_off = [\"logs-group-clas\"]\n{ON_AWS_6}{SETTLES}"))
        .write("edited.hcl", format!("{ON_AWS_6}{edits}{SETTLES}"))
        .write("in-vain.hcl", format!("{ON_AWS_6}{}{SETTLES}", edits.replace("kmsKeyId", "kmsKey")))
        .run()
        .is_inconclusive("off", "was given logGroupClass")
        .is_inconclusive("misspelt", "there is no correction `logs-group-clas`")
        .gives("edited", "correct")
        .is_inconclusive("in-vain", "never fired");
}

#[test]
fn a_gaps_draft_can_be_declared_and_is_then_named_and_bundled() {
    let project = Project::new(MONITOR);
    let ran = project.write("s.hcl", format!("{ON_AWS_6}{SETTLES}")).run();
    ran.is_inconclusive("s", "rum CreateAppMonitor is not emulated").says("emulate \"rum\" \"app_monitor\" {");
    let note = ran.result("s")["notes"][0].as_str().unwrap().to_owned();
    let draft = &note[note.find("emulate \"").unwrap()..];
    // The provider reads this member, which AWS always gives.
    let defaults = "defaults = { DataStorage = { CwLog = { CwLogEnabled = false } } }\nidentity";
    let block = draft.replace("identity", defaults);

    project.write("s.hcl", format!("{ON_AWS_6}{block}\n{SETTLES}"));
    Ran::of(&mut project.command(&["bundle", "s.hcl"])).exits(0);
    let entries = bundles::read(&project.path().join("s.zip"));
    assert!(bundles::text(&entries, "issue.md").contains("the scenario's own"));
    let replayed = Ran::of(&mut project.command(&["replay", "s.zip"]));
    replayed.exits(0).says("modelled: rum-app-monitor");

    let unwanted = "apply {\nexpect { that = !contains(keys(state), \"aws_rum_app_monitor.m\") }\n}";
    project.write("s.hcl", format!("{ON_AWS_6}{block}\n{unwanted}"));
    Ran::of(&mut project.command(&["minimize", "s.hcl"])).exits(0);
    assert!(project.read("minimized/scenario.hcl").contains("emulate \"rum\" \"app_monitor\""));

    project.write("s.hcl", format!("{ON_AWS_6}{}\n{SETTLES}", block.replace("DeleteAppMonitor", "DeleteMonitor")));
    Ran::of(&mut project.command(&["run", "s.hcl"]))
        .exits(2)
        .says("rum has no operation `DeleteMonitor`")
        .says("s.hcl:6");
}

#[test]
fn check_names_the_types_that_the_conformance_suite_lacks() {
    let project = Project::new(&format!("{LOG_GROUP}{MONITOR}"));
    project.write("s.hcl", format!("{ON_AWS_6}{SETTLES}"));
    let ran = Ran::of(&mut project.command(&["check", "s.hcl", "--json"]));
    assert_eq!(ran.exits(0).json()["uncovered_types"].to_string(), r#"{"s.hcl":["aws_rum_app_monitor"]}"#);
}
