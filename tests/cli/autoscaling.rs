//! The two Auto Scaling scenarios of the corpus, in more detail than their verdicts.

use serde_json::Value as Json;

use crate::support::{Project, Ran, cache_with, cached_binary, tfrepro};

fn assert_every_expect_shows_its_symptom(scenario: &str, bad_release: &str) -> Json {
    let ran = Ran::of(&mut tfrepro(&["run", scenario, "--provider-version", bad_release, "--json"]));
    let result = ran.exits(0).results().remove(0);
    let checks = result["steps"].as_array().unwrap().iter().flat_map(|step| step["checks"].as_array().unwrap());
    let expects: Vec<_> =
        checks.filter(|check| check["kind"] == "expect").map(|check| check["result"].as_str().unwrap()).collect();
    let written = std::fs::read_to_string(scenario).unwrap().matches("expect {").count();
    assert_eq!(expects, vec!["reproduced"; written], "{}", ran.stderr);
    result
}

#[test]
fn every_expect_of_the_lifecycle_hook_report_shows_its_symptom() {
    assert_every_expect_shows_its_symptom("scenarios/aws/asg-lifecycle-hook.hcl", "5.24.0");
}

#[test]
fn every_expect_of_the_tag_report_shows_its_symptom() {
    let result = assert_every_expect_shows_its_symptom("scenarios/aws/asg-tag-recreated.hcl", "3.4.0");
    let edit = &result["steps"][2];
    let denied = &result["steps"][5];
    assert_eq!((&edit["ok"], &denied["ok"]), (&Json::Bool(true), &Json::Bool(false)));
    let last_call = denied["calls"].as_array().unwrap().last().unwrap();
    assert_eq!(
        format!("{} {} {}", last_call["operation"], last_call["status"], last_call["error"]),
        r#""DeleteTags" 403 "AccessDenied""#
    );
}

/// Under another name, and claiming the other release, each binary keeps its verdict.
#[test]
fn the_binary_alone_decides_the_verdict() {
    let entries = cache_with(&["3.4.0", "3.5.0"]);
    let project = Project::new(&std::fs::read_to_string("terraform/aws/asg-tag-recreated/main.tf").unwrap());
    let scenario = std::fs::read_to_string("scenarios/aws/asg-tag-recreated.hcl").unwrap();
    project.write("renamed.hcl", scenario.replace("../../terraform/aws/asg-tag-recreated", "."));
    let terraform = cached_binary(&entries, "terraform", None);
    let binaries = tempfile::tempdir().unwrap();
    for (real, claimed, verdict) in [("3.4.0", "3.5.0", "reproduced"), ("3.5.0", "3.4.0", "correct")] {
        let disguised = binaries.path().join(format!("terraform-provider-aws_v{claimed}"));
        std::os::unix::fs::symlink(cached_binary(&entries, "hashicorp/aws", Some(real)), &disguised).unwrap();
        let mut command = project.command(&["run", ".", "--json"]);
        let ran = Ran::of(command.arg("--provider-path").arg(&disguised).arg("--terraform").arg(&terraform));
        assert_eq!(ran.exits(0).gives("renamed", verdict).result("renamed")["source"], "path");
    }
}
