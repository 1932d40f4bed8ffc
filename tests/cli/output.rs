//! What a person sees. `SNAPSHOTS=overwrite cargo test --test cli output` updates the snapshots.

use std::fs;
use std::process::Command;

use regex::Regex;
use snapbox::{Data, assert_data_eq};

use crate::support::{PARAMETER, Project, Ran, tfrepro};

#[track_caller]
fn assert_snapshot(name: &str, ran: &Ran) {
    let mut text = format!("--- stderr\n{}--- stdout\n{}--- exit {:?}\n", ran.stderr, ran.stdout, ran.code);
    for (varying, fixed) in [
        (r"(?m)^  fetching .*\n", ""),
        (r" +\d+\.\ds", " [time]"),
        (r"(?m)^(  \d+\.\d+\.\d+ +)1\.\d+\.\d+ +", "${1}[version]  "),
        (r"\d{26}", "[unique suffix]"),
        // The provider sends these in Go's random map order.
        (r"CreateOrUpdateTags \{.* ->", "CreateOrUpdateTags [every tag] ->"),
        (r"request id: \S+", "request id: [id]"),
    ] {
        text = Regex::new(varying).unwrap().replace_all(&text, fixed).into_owned();
    }
    let path = format!("{}/tests/cli/snapshots/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    assert_data_eq!(text, Data::read_from(path.as_ref(), None).raw());
}

#[test]
fn a_symptom_in_the_plan() {
    assert_snapshot("plan-symptom", &Ran::of(&mut tfrepro(&["run", "scenarios/aws/asg-lifecycle-hook.hcl"])));
}

#[test]
fn a_symptom_in_the_calls() {
    let ran = Ran::of(&mut tfrepro(&["run", "scenarios/aws/asg-tag-recreated.hcl", "--provider-version", "3.4.0"]));
    assert_snapshot("calls-symptom", &ran);
}

#[test]
fn a_check_that_cannot_decide() {
    let project = Project::new(PARAMETER);
    let check = "    that    = plan.changes[\"aws_ssm_parameter.p\"].after.arn == null\n    symptom = plan.empty";
    project.scenario("my scenario", &format!("plan {{\n  expect {{\n{check}\n  }}\n}}"));
    assert_snapshot("undecided", &Ran::of(&mut project.command(&["run", "my scenario.hcl"])));
}

#[test]
fn mistakes_in_scenarios() {
    let project = Project::new(PARAMETER);
    project
        .scenario(
            "a-names",
            "aply {}\n\nplan {\n  expect { that = plan.chnages == {} }\n}\n\nplan {\n  expect { that = ok }\n}",
        )
        .scenario("b-syntax", "plan {\n  expect { that = plan.empty \n}")
        .scenario("c-config", "vars = { valeu = \"x\" }\n\nplan {\n  expect { that = plan.empty }\n}")
        .scenario("d-valid", "plan {\n  expect { that = plan.empty }\n}");
    assert_snapshot("mistakes", &Ran::of(&mut project.command(&["check", "."])));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs util-linux's `script`")]
fn colour_only_on_a_terminal_and_not_under_no_color() {
    let project = Project::new(PARAMETER);
    project.scenario("s", "aply {}");
    let on_terminal = |no_color: &str| {
        let mut command = Command::new("script");
        command.args(["-qec", "\"$TFREPRO\" check .", "/dev/null"]).current_dir(project.path()).env_clear();
        Ran::of(command.env("TFREPRO", env!("CARGO_BIN_EXE_tfrepro")).env("TERM", "xterm").env("NO_COLOR", no_color))
    };
    assert!(on_terminal("").exits(2).stdout.contains('\x1b'));
    assert!(!on_terminal("1").says("aply").stdout.contains('\x1b'));
    assert!(!Ran::of(&mut project.command(&["check", "."])).stderr.contains('\x1b'));
}

#[test]
fn json_junit_and_keep() {
    let project = Project::new(PARAMETER);
    let check = |that: &str| format!("title = \"<a> & ]]> b\"\napply \"first\" {{\nexpect {{ that = {that} }}\n}}");
    project
        .scenario("a", &check("!plan.empty"))
        .scenario("b", &check("plan.empty"))
        .scenario("c", &check("state.none"));
    let scratch = tempfile::tempdir().unwrap();
    let options = ["run", ".", "--json", "--keep", "--expect", "correct", "--junit", "out/junit.xml"];
    let ran = Ran::of(project.command(&options).env("TMPDIR", scratch.path()));

    assert_eq!(ran.exits(1).json()["format_version"], 1);
    let result = ran.result("b");
    let fields =
        ["provider", "version", "source", "verdict", "as_expected", "modelled"].map(|name| result[name].to_string());
    assert_eq!(fields.join(" "), r#""aws" "3.5.0" "conda-forge" "reproduced" false []"#);
    assert_eq!(result["steps"][0]["actions"]["aws_ssm_parameter.p"], "create");
    assert!(result["seconds"].as_f64().unwrap() > 0.0);
    assert!(
        fs::read_to_string(format!("{}/terraform.tfstate", result["kept"].as_str().unwrap()))
            .unwrap()
            .contains("/demo/p")
    );

    let next = ran.stderr.lines().find_map(|line| line.strip_prefix("next: ")).unwrap();
    Ran::of(Command::new("sh").args(["-c", next]).env("CHECKPOINT_DISABLE", "1")).exits(0).says("will be created");

    let junit = fs::read_to_string(project.path().join("out/junit.xml")).unwrap();
    assert!(junit.contains(r#"tests="3""#) && junit.contains(r#"failures="1" errors="1""#), "{junit}");
    assert!(junit.contains("&lt;a&gt; &amp; ]]&gt; b"), "{junit}");
}
